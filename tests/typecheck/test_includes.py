import pytest

from ruleslawyer import limits
from ruleslawyer.findings import Refusal
from ruleslawyer.typecheck.load import load


@pytest.fixture
def project(tmp_path):
    (tmp_path / "project" / ".git").mkdir(parents=True)

    def write(**files):
        for name, text in files.items():
            path = tmp_path / "project" / f"{name.replace('__', '/')}.rules"
            path.parent.mkdir(exist_ok=True)
            path.write_text(text)
        return tmp_path / "project" / "main.rules"

    return write


def refusal(path):
    with pytest.raises(Refusal) as caught:
        load(path)
    (finding,) = caught.value.findings
    return finding


def test_a_file_is_included_once_and_keeps_its_title(project):
    main = project(
        main='scenario "Main"\nuse "parts\\left.rules"\nuse "common.rules"\nconst c = a + b',
        parts__left='use "../common.rules"\nconst b = a',
        common='scenario "Common"\nconst a = 1',
    )
    scenario = load(main)
    assert (scenario.title, list(scenario.by_name)) == ("Main", ["a", "b", "c"])


def test_the_rulings_of_an_included_file_apply_first(project):
    main = project(
        main='ruling mine:\n    const a = 3\nuse "common.rules"', common="const a = 1\nruling theirs:\n    const a = 2"
    )
    constant = load(main).by_name["a"]
    assert (constant.value.value, constant.rulings) == (3, ("theirs", "mine"))


def test_an_error_is_placed_in_the_included_file(project):
    finding = refusal(project(main='use "common.rules"', common="\nconst a = zebra"))
    assert (finding.file.endswith("common.rules"), finding.line, finding.code) == (True, 2, "type")


@pytest.mark.parametrize(
    ("files", "words"),
    [
        ({"main": 'use "main.rules"'}, "circle"),
        ({"main": 'use "other.rules"', "other": 'use "main.rules"'}, "circle"),
        ({"main": 'use "missing.rules"'}, "no such file"),
        ({"main": 'use ".git"'}, "a folder"),
        ({"main": f'use "{"long" * 2000}"'}, "cannot be included"),
        (
            {"main": 'use "f0.rules"', **{f"f{n}": f'use "f{n + 1}.rules"' for n in range(limits.INCLUDE_DEPTH + 2)}},
            "deeper than the limit",
        ),
    ],
)
def test_what_cannot_be_included_is_refused(project, files, words):
    finding = refusal(project(**files))
    assert (finding.code, finding.line) == ("input", 1)
    assert words in finding.message


@pytest.mark.parametrize("way", ["../outside.rules", "{folder}/outside.rules", "link.rules"])
def test_nothing_outside_the_project_is_read_unless_its_folder_is_allowed(project, tmp_path, way):
    (tmp_path / "outside.rules").write_text("const a = 1")
    (tmp_path / "project" / "link.rules").symlink_to(tmp_path / "outside.rules")
    main = project(main=f'use "{way.format(folder=tmp_path)}"')
    assert "outside the project" in refusal(main).message
    assert "a" in load(main, sources=(tmp_path,)).by_name


def test_a_link_to_itself_is_refused(project, tmp_path):
    (tmp_path / "project" / "loop.rules").symlink_to("loop.rules")
    assert refusal(project(main='use "loop.rules"')).code == "input"
