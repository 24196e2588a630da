import pytest

import lsa_port as lp

VTT = """WEBVTT - a talk
Language: en

STYLE
::cue { color: red }

intro
00:01.000 --> 00:04.000 align:start
The bus was <b>late</b>
again &amp; again

NOTE checked
by ear

a1b2-7
00:04.000 --> 00:05.000
[laughter] The point is: we waited.

01:00:09.000 --> 01:00:10.500
1984
"""
SRT = """1
00:00:01,000 --> 00:00:04,000
{\\an8}The bus was <font color="red">late</font>
- again & again

2
00:00:04,000 --> 00:00:05,000
(laughter)
The point is: we waited.
3
01:00:09,000 --> 01:00:10,500
1984
"""


def cues(*texts):
    timed = (f"00:{at:02}.000 --> 00:{at + 1:02}.000\n{text}\n" for at, text in enumerate(texts))
    return "WEBVTT\n\n" + "\n".join(timed)


@pytest.mark.parametrize(("content", "name"), [(VTT, "a.vtt"), (SRT, "a.srt")], ids=["vtt", "srt"])
def test_only_the_spoken_words(saved, as_saved, content, name):
    spoken = "The bus was late\nagain & again\nThe point is: we waited.\n\n1984"
    for each in (name, "a.txt"):
        assert lp.read_corpus(saved(as_saved(content), each)).texts == (spoken,)


@pytest.mark.parametrize(
    "texts",
    [
        ["<v Ana Roe>Hello.</v>", "<v.loud Ana Roe>Note: it rains.", "<v Bo>Yes."],
        ["Ana Roe: Hello.", "Ana Roe: Note: it rains.", "Bo: Yes."],
        ["[Ana Roe]: Hello.", "[Ana Roe]: Note: it rains.", ">> Bo: Yes."],
    ],
)
def test_each_turn_is_a_document_labelled_with_its_speaker(saved, texts):
    for read in (lp.read, lp.read_corpus):
        corpus = read(saved(cues(*texts), "a.vtt"))
        assert corpus.texts == ("Hello.\nNote: it rains.", "Yes.")
        assert corpus.labels == ("Ana Roe", "Bo")
        assert corpus.table[["start", "end"]].to_numpy().tolist() == [[0, 2], [2, 3]]


def test_a_speaker_goes_on_until_another_is_named(saved):
    corpus = lp.read(saved(cues("Ana: One", "my view is: two", "three", "Bo: Four"), "a.vtt"))
    assert corpus.texts == ("One\nmy view is: two\nthree", "Four")


def test_scrolling_captions_say_each_line_once(saved):
    scrolling = cues(" \nthe<00:00.500><c> bus</c>", "the bus\n ", "the bus\nwas<00:02.500> late")
    assert lp.read(saved(scrolling, "a.vtt")).texts == ("the bus\nwas late",)
    assert lp.read(saved(cues("No.", "No."), "a.vtt")).texts == ("No.\nNo.",)


def test_a_file_without_times_is_refused(saved):
    with pytest.raises(lp.LsaError, match="has no times"):
        lp.read(saved("Just words.", "a.srt"))


def test_a_folder_gives_whole_transcripts_or_their_turns(saved):
    saved(cues("<v Ana>One", "<v Bo>Two"), "talks/a.vtt")
    folder = saved(cues("<v Bo>Three"), "talks/b.vtt").parent
    assert lp.read_corpus(folder).texts == ("One\n\nTwo", "Three")
    turns = lp.read_corpus(folder, text="text")
    assert (turns.texts, turns.labels) == (("One", "Two", "Three"), ("Ana", "Bo", "Bo"))
    assert turns.table["file"].tolist() == ["a.vtt", "a.vtt", "b.vtt"]


def test_the_parts_of_a_transcript_keep_their_speakers(saved):
    path = saved(cues("<v Ana>One", "<v Ana>Two", "<v Bo>Three"), "talks/first/a.vtt")
    assert lp.read(path, split="paragraphs").labels == ("Ana", "Bo")
    lines = lp.read(path, split="lines")
    assert (lines.texts, lines.labels) == (("One", "Two", "Three"), ("Ana", "Ana", "Bo"))
    folder = saved("A note", "talks/second/b.txt").parents[1]
    assert lp.read(folder, split="paragraphs").labels == ("first", "first", "second")
    assert lp.read(folder, split="paragraphs", label="speaker").labels == ("Ana", "Bo", None)
