import json
import shutil
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from neat.errors import ForbiddenError, NeatError
from neat.workflows.knowledge import (
    project_reference,
    project_vocabulary,
    standard_terms,
    vocabulary_folder,
)
from neat.workflows.project import Actor, Role
from neat.workflows.reference_download import PUBLIC_TABLES, fetch_reference
from neat.workflows.references import (
    add_meddra,
    add_reference,
    add_uploaded_reference,
    list_references,
    remove_meddra,
    remove_reference,
)
from neat.workflows.vocabulary_edits import list_edits, map_word, undo_edit
from tests.reference_support import write_meddra, write_onsides, write_sider
from tests.support import neat_json, run_neat


@pytest.fixture
def sider(tmp_path):
    return write_sider(tmp_path / "published")


@pytest.fixture
def mirror(sider, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    write_onsides(sider / PUBLIC_TABLES["onsides"].files[0])
    handler = partial(SimpleHTTPRequestHandler, directory=sider)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def test_a_table_answers_for_its_own_drugs_until_it_is_removed(project, sider):
    built_in = project_reference(project)
    added = add_reference(project, sider)
    assert (added.drugs, added.new_drugs, added.skipped_names) == (5, 1, ["sodium"])
    reference = project_reference(project)
    assert not reference.built_in
    drugs = ("citalopram", "semaglutide", "nattokinase")
    assert [reference.source_of(drug) for drug in drugs] == ["SIDER", built_in.name, None]
    assert [reference.is_built_in_for(drug) for drug in drugs] == [False, True, False]
    assert [reference.is_listed(drug, "vomiting") for drug in drugs] == [False, True, None]
    assert project_vocabulary(project).resolve_drug("Examplazole HCl") == "examplazole"
    assert project_vocabulary(project).resolve_drug("sodium") is None

    remove_reference(project, "sider")
    assert project_reference(project).fingerprint == built_in.fingerprint
    assert "examplazole" not in project_vocabulary(project).drugs
    with pytest.raises(NeatError, match="No reference is called 'sider'"):
        remove_reference(project, "sider")


def test_tables_are_used_together_and_adding_one_again_changes_nothing(project, sider):
    add_reference(project, sider)
    add_uploaded_reference(project, {"../ours.csv": b"Synthroid,acne\nOzempic,nausea\n"})
    before = project_reference(project)
    assert {"acne", "tremor"} <= before.effects_of("levothyroxine")
    assert before.source_of("levothyroxine") == "SIDER and _ours.csv"
    assert before.source_of("citalopram") == "SIDER"
    add_reference(project, sider)
    assert len(list_references(project)) == 2
    assert project_reference(project).fingerprint == before.fingerprint


def test_several_uploaded_files_make_one_table(project, sider):
    files = {file.name: file.read_bytes() for file in sider.iterdir()}
    assert add_uploaded_reference(project, files).name == "SIDER"


@pytest.mark.parametrize("content", [b"nausea,metformin\n", b"\xff\xfe\x00binary", b"PK\x03\x04"])
def test_a_refused_table_changes_nothing(project, content):
    add_uploaded_reference(project, {"ours.csv": b"metformin,rash\n"})
    with pytest.raises(NeatError, match=r"ours\.csv"):
        add_uploaded_reference(project, {"ours.csv": content})
    assert project_reference(project).effects_of("metformin") == {"rash"}


def test_a_term_counts_once_it_is_in_the_vocabulary(project, sider):
    add_reference(project, sider)
    assert project_reference(project).effects_of("examplazole") == {"headache"}
    map_word(project, "effect", "purple elbows", "Purple elbows")
    assert project_reference(project).effects_of("examplazole") == {"headache", "purple elbows"}


def test_a_tables_drug_can_be_merged_into_another_or_dropped(project, sider):
    add_reference(project, sider)
    assert map_word(project, "drug", "examplazole", "Prilosec") == "omeprazole"
    assert project_reference(project).effects_of("omeprazole") == {"headache"}
    undo_edit(project, list_edits(project)[0].id)
    assert project_reference(project).is_built_in_for("omeprazole")
    map_word(project, "drug", "examplazole", None)
    assert "examplazole" not in project_vocabulary(project).drugs


def test_pointless_and_empty_edits_are_refused(project):
    with pytest.raises(NeatError, match="already names dizziness"):
        map_word(project, "effect", "Dizzy", "dizziness")
    with pytest.raises(NeatError, match="cannot be a name"):
        map_word(project, "effect", " ?! ", "nausea")
    assert list_edits(project) == []


def test_the_projects_own_files_are_noticed(project):
    assert project_vocabulary(project).resolve_drug("Exampo") is None
    vocabulary_folder(project).mkdir()
    (vocabulary_folder(project) / "drugs.toml").write_text(
        '["examplamab"]\nsynonyms = ["Exampo"]\nside_effects = ["dizzy"]\n'
    )
    assert project_vocabulary(project).resolve_drug("Exampo") == "examplamab"
    assert project_reference(project).effects_of("examplamab") == {"dizziness"}


def test_effects_have_an_organ_class_without_any_download(project):
    terms = standard_terms(project)
    assert terms["nausea"] == ("Digestive", None, None, None)
    assert terms["purple elbows"].organ_class == "Unclassified"
    assert terms.release is None and terms.coded == 0


@pytest.mark.parametrize("part", ["release", "release/MedAscii/llt.asc", "release.zip"])
def test_meddra_gives_current_preferred_terms_and_their_primary_class(project, tmp_path, part):
    shutil.make_archive(tmp_path / "release", "zip", write_meddra(tmp_path / "release"))
    assert add_meddra(project, tmp_path / part).release == "MedDRA 99.1"
    terms = standard_terms(project)
    assert terms["drowsiness"] == ("Nervous system", "Somnolence", "90000002", "Nerve troubles")
    assert terms["headache"].code is None
    map_word(project, "effect", "purple elbows", "purple elbows")
    assert standard_terms(project)["purple elbows"].preferred_term == "Tinnitus"
    remove_meddra(project)
    assert standard_terms(project)["drowsiness"].code is None


def test_the_command_recognises_meddra(project, tmp_path):
    release = write_meddra(tmp_path / "release")
    assert neat_json(project.folder, "reference", "add", release)["coded"] == 3
    rows = {row["effect"]: row for row in neat_json(project.folder, "reference", "terms")}
    assert rows["tinnitus"]["code"] == "90000003"


def test_a_faulty_meddra_release_names_its_fault_and_loads_nothing(project, tmp_path):
    folder = write_meddra(tmp_path / "release") / "MedAscii"
    with pytest.raises(NeatError, match="holds MedDRA"):
        add_reference(project, folder)
    (folder / "llt.asc").write_text("1$Uebelkeit$90000001$$$$$$$Y$$\n")
    with pytest.raises(NeatError, match="Load the English release"):
        add_meddra(project, folder)
    (folder / "llt.asc").write_text("1$Nausea$90000001$$$$$$$Y$$\n2$Somnol")
    with pytest.raises(NeatError, match=r"llt\.asc, line 2"):
        add_meddra(project, folder)
    (folder / "mdhier.asc").unlink()
    with pytest.raises(NeatError, match=r"has no mdhier\.asc"):
        add_meddra(project, folder)
    assert standard_terms(project).release is None


def test_roles(project, sider):
    annotator = project.acting_as(Actor("ann", Role.ANNOTATOR))
    viewer = project.acting_as(Actor("vi", Role.VIEWER))
    for refused in (
        lambda: add_reference(annotator, sider),
        lambda: remove_reference(annotator, "SIDER"),
        lambda: add_meddra(annotator, sider),
        lambda: remove_meddra(annotator),
        lambda: map_word(viewer, "drug", "metfo", "metformin"),
        lambda: undo_edit(viewer, 1),
    ):
        with pytest.raises(ForbiddenError):
            refused()


def test_fetching_shows_the_licence_and_loads_the_table(project, mirror):
    done = run_neat(project.folder, "reference", "fetch", "sider", "--mirror", mirror, "--json")
    assert "CC BY-NC-SA" in done.stderr
    assert json.loads(done.stdout)["drugs"] == 5
    fetch_reference(project, name="OnSIDES", mirror=mirror)
    assert project_reference(project).name == "OnSIDES and SIDER"


def test_a_failed_download_loads_nothing(project, mirror, sider):
    with pytest.raises(ForbiddenError):
        fetch_reference(project.acting_as(Actor("a", Role.ANNOTATOR)), name="sider", mirror=mirror)
    (sider / "drug_names.tsv").unlink()
    with pytest.raises(NeatError, match=r"drug_names\.tsv could not be downloaded: HTTP 404"):
        fetch_reference(project, name="sider", mirror=mirror)
    assert list_references(project) == []
