"""Import a file into doccano and export it again. It runs in doccano's own environment.

    python through_doccano.py FILE FOLDER

FOLDER gets a folder for each kind of project. `admin` uploads the file, and `carol` is a second
member, who does nothing.
"""

import os
import sys
import tempfile
import zipfile
from importlib.util import find_spec
from pathlib import Path

PROJECTS = {
    "classification": ("TextClassificationProject", "DocumentClassification", {}),
    "spans": ("SequenceLabelingProject", "SequenceLabeling", {}),
    "relations": ("SequenceLabelingProject", "SequenceLabeling", {"use_relation": True}),
    "intents": ("IntentDetectionAndSlotFillingProject", "IntentDetectionAndSlotFilling", {}),
}


def start(home):
    sys.path.append(str(Path(find_spec("backend").origin).parent))
    os.environ.update(
        DJANGO_SETTINGS_MODULE="config.settings.production",
        DATABASE_URL=f"sqlite:///{home}/db.sqlite3",
        MEDIA_ROOT=f"{home}/media",
    )
    import django
    from django.core.management import call_command

    django.setup()
    call_command("migrate", verbosity=0)
    call_command("create_roles", verbosity=0)


def main(file, folder):
    from data_export.celery_tasks import export_dataset
    from data_import.datasets import load_dataset
    from data_import.pipeline.catalog import create_file_format
    from data_import.pipeline.readers import FileName
    from django.contrib.auth.models import User
    from projects import models
    from roles.models import Role

    admin, carol = (User.objects.create(username=name) for name in ("admin", "carol"))
    for name, (model, kind, options) in PROJECTS.items():
        project = getattr(models, model).objects.create(name=name, project_type=kind, **options)
        for user, role in ((admin, "project_admin"), (carol, "annotator")):
            models.Member.objects.create(
                project=project, user=user, role=Role.objects.get(name=role)
            )
        task = "RelationExtraction" if options else kind
        files = [FileName(str(file), file.name, file.name)]
        dataset = load_dataset(task, create_file_format("JSONL"), files, project)
        dataset.save(admin)
        if dataset.errors:
            sys.exit(f"{name}: {[error.dict() for error in dataset.errors]}")
        with zipfile.ZipFile(export_dataset.run(project.id, "JSONL")) as archive:
            archive.extractall(folder / name)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        start(temporary)
        main(*map(Path, sys.argv[1:]))
