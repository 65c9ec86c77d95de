"""The routes through which a drug's check reads and saves."""

from neat.workflows.checks import desk
from pages.server.workbench_routes import workflow_route

ROUTES = [
    workflow_route("check-member", desk.next_member),
    workflow_route("check-answer", desk.save_answer),
    workflow_route("check-words", desk.effect_words),
]
