from ruleslawyer.english import abridged


def test_a_long_story_loses_steps_and_keeps_its_drawing():
    drawing = [f"  row {number}" for number in range(30)]
    story = [*map(str, range(10)), *drawing, "The end."]
    assert abridged(story, 4) == ["0", "1", "... and 6 more ...", "8", "9", *drawing, "The end."]
    assert abridged(story, 10) == story
