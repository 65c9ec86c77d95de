"""Import a file into Label Studio and export it again. It runs in Label Studio's own environment.

    python through_label_studio.py FILE FOLDER

The project has the interface that docs/exporting.md shows.
"""

import os
import re
import sys
import tempfile
from importlib.util import find_spec
from pathlib import Path

MANUAL = Path(__file__).parents[2] / "docs" / "exporting.md"


def start(home):
    sys.path.insert(0, str(Path(find_spec("label_studio").origin).parent))
    os.environ.update(
        DJANGO_SETTINGS_MODULE="core.settings.label_studio",
        LABEL_STUDIO_BASE_DATA_DIR=home,
        COLLECT_ANALYTICS="false",
        LATEST_VERSION_CHECK="false",
        SENTRY_DSN="",
        FRONTEND_SENTRY_DSN="",
    )
    import django
    from django.core.management import call_command

    django.setup()
    call_command("migrate", verbosity=0)


def main(file, folder):
    from organizations.models import Organization
    from rest_framework.test import APIClient
    from users.models import User

    user = User.objects.create_user(email="admin@example.org", username="admin")
    user.active_organization = Organization.create_organization(created_by=user, title="Team")
    user.save()
    client = APIClient()
    client.force_authenticate(user)

    def checked(response):
        if response.status_code >= 300:
            sys.exit(response.content.decode())
        return response

    interface = re.search(r"<View>.*</View>", MANUAL.read_text(encoding="utf-8"), re.DOTALL)[0]
    created = client.post("/api/projects/", {"title": "NEAT", "label_config": interface})
    address = f"/api/projects/{checked(created).json()['id']}"
    with file.open("rb") as content:
        checked(client.post(f"{address}/import", {"file": content}))
    exported = checked(client.get(f"{address}/export", {"exportType": "JSON"}))
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "export.json").write_bytes(exported.getvalue())


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        start(temporary)
        main(*map(Path, sys.argv[1:]))
