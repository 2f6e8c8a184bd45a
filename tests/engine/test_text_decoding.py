import pytest

from scheduler.basics import InputError
from scheduler.formats.text import decode_text

HEADER = "Course;Teacher;Group;Per week\n"


@pytest.mark.parametrize(
    ("encoding", "rows"),
    [
        ("cp1250", "Język polski;Łucja Żółć;1A;3\nHistoria;Paweł Gęślak;1A;2\n"),
        ("cp1254", "İngilizce;Çağrı Işıklı;1A;3\nCoğrafya;Şule Doğaner;1A;2\n"),
        ("cp1251", "Maths;Иванов;1A;3\n"),
        ("cp1252", "Maths;Müller;1A;3\n"),
        ("cp1252", "Educação;João Gonçalves;1A;3\n"),
        ("cp1253", "Μαθηματικά;Παπαδόπουλος;1A;3\n"),
        ("cp1256", "رياضيات;أحمد علي;1A;3\n"),
        ("gb18030", "Maths;张三;1A;3\nArt;李四;1A;2\n"),
        ("gb18030", "Maths;陈晓明;1A;3\nArt;刘芳;1A;2\nPE;赵敏;1B;2\n"),
        ("ascii", "Maths;Ann;1A;3\n"),
        *((name, "Maths;Zoë;1A;3\n") for name in ("utf-8", "utf-8-sig", "utf-16", "utf-16-le")),
        pytest.param("utf-8", "Maths;Ann;1A;3\n" * 20_000 + "Art;Zoë;1A;2\n", id="late-accent"),
    ],
)
def test_encoding_is_detected(encoding, rows):
    assert decode_text((HEADER + rows).encode(encoding))[0] == HEADER + rows


def test_given_encoding_overrides_detection():
    assert decode_text("Łucja".encode("cp1250"), "cp1252") == ("£ucja", "cp1252")
    assert decode_text("Zoë".encode("utf-8-sig"), "utf-8") == ("Zoë", "utf-8")


def test_empty_file_is_empty_text():
    assert decode_text(b"")[0] == ""


@pytest.mark.parametrize(
    ("data", "encoding", "message"),
    [
        (b"a", "klingon", "“klingon” is not a text encoding"),
        (b"a", "base64", "“base64” is not a text encoding"),
        (b"a\nZo\xeb;", "utf-8", "line 2: This is not utf-8 text"),
        (b"a,b\0c\n", None, "not text in a known encoding"),
        ("a,b".encode("utf-16-le"), "cp1252", "contains a NUL character"),
    ],
)
def test_undecodable_input_is_rejected(data, encoding, message):
    with pytest.raises(InputError, match=message):
        decode_text(data, encoding)
