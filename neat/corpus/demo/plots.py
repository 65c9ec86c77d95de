"""The kinds of thread in the demo. Each plot writes one, or nothing if no member fits the lead."""

from collections.abc import Callable
from datetime import timedelta

from neat.corpus.demo.conversation import Conversation, DemoPost
from neat.corpus.demo.members import DemoMember, Experience, pick_remedy, usual_effects
from neat.corpus.demo.phrasebook import material

LOUNGE = "The lounge"


def side_effect_question(talk: Conversation) -> None:
    lead = _untold_experience(talk, lambda experience: not experience.helped)
    if not lead:
        return
    asker, problem = lead
    talk.open(asker, "{complaint_title}", "{complaint}", problem)
    if problem.effect not in usual_effects(talk.drug):
        _challenge(talk, talk.posts[0], problem)
    if talk.chance(0.3):
        _clarify(talk)
    suggestions = [found for _ in range(_replies(talk)) if (found := _answer(talk, problem))]
    if suggestions and asker.reliable:
        _try_suggestion(talk, problem, *talk.rng.choice(suggestions))


def about_to_start(talk: Conversation) -> None:
    asker = talk.new_voice(lambda member: not member.has_posted)
    if not asker:
        return
    talk.drug = talk.rng.choice(list(asker.treatments))
    asker.treatments[talk.drug].started = talk.now
    feared = Experience(talk.rng.choice(material("drugs")[talk.drug]["effects"]), None, False)
    talk.open(asker, "{starting_title}", "{starting}", feared)
    for _ in range(_replies(talk)):
        if talk.chance(0.8) and (member := _taker(talk)):
            _share(talk, member, "{experience}")
        elif member := talk.neighbour():
            talk.say(member, "{reassure}", worth=2)
    _thank(talk)


def shared_tip(talk: Conversation) -> None:
    lead = _untold_experience(talk, lambda experience: experience.helped)
    if not lead:
        return
    author, solved = lead
    talk.open(author, "{tip_title}", "{tip}", solved).thanks += talk.rng.randrange(5)
    for _ in range(_replies(talk) - 1):
        if not (member := _taker(talk)):
            break
        own = _experience_of(talk, member, solved.effect)
        if own and not own.remedy:
            talk.say(member, "I get {got} from {drug} too. {thank_remedy}", about=solved)
        else:
            _compare(talk, member, solved)


def good_news(talk: Conversation) -> None:
    author = talk.new_voice(lambda member: member.reliable and member.has_posted)
    if not author:
        return
    talk.drug = talk.rng.choice(list(author.treatments))
    talk.open(author, "{progress_title}", "{progress}", None).thanks += talk.rng.randrange(4)
    _chorus(talk, "{cheer}", talk.rng.randint(1, 3))
    if talk.chance(0.6) and (curious := talk.neighbour()):
        _share(talk, author, "{experience}", to=talk.say(curious, "{ask_effects}"))


def newly_diagnosed(talk: Conversation) -> None:
    if author := talk.new_voice(lambda member: not member.has_posted):
        talk.open(author, "{newcomer_title}", "{newcomer}", None)
        _chorus(talk, "{welcome}", talk.rng.randint(2, 4), worth=2)
        _thank(talk)


def illness_trouble(talk: Conversation) -> None:
    if author := talk.new_voice():
        trouble = talk.rng.choice(material("communities")[author.board]["troubles"])
        talk.subject = trouble
        talk.open(author, "{trouble_title}", "{trouble_opening}", None)
        _chorus(talk, "{trouble_reply}", talk.rng.randint(1, 4), worth=1.5)
        _thank(talk)


def everyday_topic(talk: Conversation) -> None:
    topics = material("topics")["topic"]
    topic = topics[talk.book.deal(range(len(topics)))]
    talk.board = topic.get("board", "")
    pick = talk.neighbour if talk.board in material("communities") else talk.new_voice
    if not (author := pick()):
        return
    talk.open(author, topic["title"], topic["opening"], None)
    for reply, *answers in topic["replies"]:
        if member := pick():
            post = talk.say(member, reply, worth=1.5)
            for answer in answers:
                talk.say(author, answer, to=post)


def check_in(talk: Conversation) -> None:
    talk.board = LOUNGE
    if host := talk.new_voice():
        talk.open(host, "{check_in_title}", "{check_in}", None)
    for _ in range(talk.rng.randint(4, 12)):
        if member := talk.new_voice():
            talk.say(member, "{chat}", worth=1)


PLOTS: dict[Callable[[Conversation], None], float] = {
    side_effect_question: 44,
    about_to_start: 11,
    shared_tip: 8,
    good_news: 9,
    newly_diagnosed: 6,
    illness_trouble: 12,
    everyday_topic: 4,
    check_in: 3,
}


def _replies(talk: Conversation) -> int:
    return 1 + round(talk.rng.gammavariate(2, 1.6))


def _untold_experience(
    talk: Conversation, fits: Callable[[Experience], bool]
) -> tuple[DemoMember, Experience] | None:
    """Find a member with a new story to tell, and make its drug the thread's."""

    def stories(member: DemoMember) -> list[tuple[str, Experience]]:
        return [
            (drug, experience)
            for drug, treatment in member.treatments.items()
            for experience in treatment.experiences
            if not experience.told and fits(experience)
        ]

    if not (member := talk.new_voice(stories)):
        return None
    talk.drug, experience = talk.rng.choice(stories(member))
    experience.told = True
    return member, experience


def _taker(talk: Conversation) -> DemoMember | None:
    return talk.neighbour(lambda member: talk.drug in member.treatments)


def _experience_of(talk: Conversation, member: DemoMember, effect: str) -> Experience | None:
    treatment = member.treatments.get(talk.drug)
    experiences = treatment.experiences if treatment else []
    return next((own for own in experiences if own.effect == effect), None)


def _answer(talk: Conversation, problem: Experience) -> tuple[DemoPost, str] | None:
    """Add one reply to a complaint. If it recommends a remedy, return both."""
    roll = talk.rng.random()
    if roll < 0.4 and (member := talk.neighbour(lambda m: _experience_of(talk, m, problem.effect))):
        return _compare(talk, member, problem)
    if roll < 0.7 and (member := _taker(talk)):
        return _compare(talk, member, problem)
    if not (member := talk.neighbour(lambda member: member.reliable)):
        return None
    remedy, _ = pick_remedy(talk.drug, problem.effect, talk.rng)
    if roll > 0.92 or any(remedy in post.text.lower() for post in talk.posts):
        talk.say(member, "{refer}", about=problem, worth=1)
        return None
    advice = Experience(problem.effect, remedy, False)
    return talk.say(member, "{advice}", about=advice, worth=2.5), remedy


def _compare(
    talk: Conversation, member: DemoMember, problem: Experience
) -> tuple[DemoPost, str] | None:
    """Let a member on the same drug say whether they had the same effect."""
    if own := _experience_of(talk, member, problem.effect):
        post = talk.say(member, "{same}", about=own, worth=3 if own.helped else 1.5)
        return (post, own.remedy) if own.remedy and own.helped else None
    if member.treatments[talk.drug].experiences:
        _share(talk, member, "{different}")
    else:
        talk.say(member, "{spared}", about=problem, worth=1)
    return None


def _share(
    talk: Conversation, member: DemoMember, template: str, to: DemoPost | None = None
) -> None:
    """Let a member tell how the drug has treated them."""
    experiences = member.treatments[talk.drug].experiences
    if not experiences:
        talk.say(member, "{unaffected}", to=to, worth=2)
        return
    first, *others = talk.rng.sample(experiences, len(experiences))
    if not member.reliable and talk.chance(0.4):
        template = "{rant}"
    if others and talk.chance(0.4):
        template += " " + talk.word(member, "{also}", others[0])
    post = talk.say(member, template, to=to, about=first, worth=2)
    if not member.reliable and talk.chance(0.25):
        _challenge(talk, post, first)


def _challenge(talk: Conversation, claim: DemoPost, about: Experience) -> None:
    if sceptic := talk.neighbour(lambda member: member.reliable):
        doubt = talk.say(sceptic, "{doubt}", to=claim, about=about, worth=2.5)
        if talk.chance(0.4):
            talk.say(claim.author, "{insist}", to=doubt)


def _clarify(talk: Conversation) -> None:
    """Ask the opener for a fact that their post left out."""
    opening = talk.posts[0]
    fact = talk.rng.choice(["dose", "duration"])
    answer = talk.word(opening.author, f"{{{fact}}}", None)
    if answer.lower() not in f"{talk.title} {opening.text}".lower() and (who := talk.neighbour()):
        question = talk.say(who, f"{{ask_{fact}}}")
        talk.say(opening.author, f"{{tell_{fact}}}", to=question)


def _try_suggestion(talk: Conversation, problem: Experience, source: DemoPost, remedy: str) -> None:
    asker = talk.posts[0].author
    if remedy == problem.remedy or talk.chance(0.3):
        return
    talk.say(asker, "{thank_remedy}", to=source, about=Experience(problem.effect, remedy, False))
    if talk.chance(0.6):
        doubtful = remedy in material("effects")[problem.effect]["doubtful"]
        problem.remedy, problem.helped = remedy, talk.chance(0.2 if doubtful else 0.8)
        talk.now += timedelta(days=talk.rng.randint(14, 30))
        template = "{update_helped}" if problem.helped else "{update_failed}"
        update = talk.say(asker, template, about=problem, worth=3)
        if problem.helped and talk.chance(0.4):
            talk.say(source.author, "{glad}", to=update)


def _chorus(talk: Conversation, template: str, voices: int, worth: float = 0.5) -> None:
    for _ in range(voices):
        if member := talk.neighbour():
            talk.say(member, template, worth=worth)


def _thank(talk: Conversation) -> None:
    opener, last = talk.posts[0].author, talk.posts[-1]
    if last.author is not opener and last.author.reliable and talk.chance(0.5):
        talk.say(opener, "{thank}", to=last)
