import re

from ginricky.lib import limits
from tests.servers import PROJECT


def test_the_table_of_limits_states_each_one_as_it_is():
    rows = re.findall(r"\| ([^|]+) \| `(\w+)` \|", (PROJECT / "docs/limits.md").read_text())
    stated = {name: re.findall(r"\d+", text.replace(",", "")) for text, name in rows}
    assert stated == {
        name: [str(value.most), str(value.seconds)] if isinstance(value, limits.Rate) else [str(value)]
        for name, value in vars(limits).items()
        if name.isupper()
    }


def test_every_link_between_pages_leads_somewhere():
    for page in (PROJECT / "README.md", *PROJECT.glob("docs/*.md")):
        for target in re.findall(r"\]\((?!http)([^)#]+)", page.read_text()):
            assert (page.parent / target).exists(), (page.name, target)
