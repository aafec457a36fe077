import re


def test_every_table_of_the_result_can_be_downloaded(run, as_owner):
    page = as_owner.get(run.get_absolute_url()).text
    links = re.findall(r'href="([^"]+/tables/[^"]+\.csv)"', page)
    files = [as_owner.get(link) for link in links]
    assert {file.status_code for file in files} == {200}
    assert any("A thousand texts" in file.text for file in files)
