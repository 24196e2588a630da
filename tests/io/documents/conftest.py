import io
import zipfile

import pytest

import lsa_port as lp


@pytest.fixture
def saved(tmp_path):
    def save(content, name, encoding="utf-8"):
        if isinstance(content, dict):
            with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
                for member, data in content.items():
                    archive.writestr(member, data)
            content = buffer.getvalue()
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode(encoding))
        return path

    return save


@pytest.fixture
def paragraphs(saved):
    def read(content, name, encoding="utf-8"):
        return list(lp.read_corpus(saved(content, name, encoding), split="paragraphs").texts)

    return read


@pytest.fixture(
    params=[
        lambda text: text.encode(),
        lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: text.replace("\n", "\r").encode(),
        lambda text: text.encode("utf-16"),
        lambda text: ("\n\n" + text.replace("\n", " \n") + "\n\n").encode(),
    ],
    ids=["plain", "windows", "old-mac", "utf-16", "spaces"],
)
def as_saved(request):
    """Each way in which an editor may save the same text."""
    return request.param
