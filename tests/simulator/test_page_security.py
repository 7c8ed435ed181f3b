"""Origin checks and input validation of the chat page's server."""

import pytest

from skullbot.simulator import Simulator

LAUNCH_ERROR = "The demo opens only Mini Apps on another port of this machine."


@pytest.fixture
async def page_sim():
    async with Simulator(page=True) as simulator:
        yield simulator


@pytest.fixture
def post_action(page_sim, http):
    async def post_action(path, **body):
        sender = {"person": page_sim.page.person.id, "chat": page_sim.page.group.id}
        reply = await http.post(
            page_sim.url + path, json=sender | body, headers={"Origin": page_sim.url}
        )
        return reply.status, await reply.text()

    return post_action


async def test_page_starts_by_adding_the_bot_to_its_group(page_sim):
    change, service = [pending.update for pending in page_sim.updates.pending.values()]
    assert change["my_chat_member"]["new_chat_member"]["status"] == "member"
    assert change["my_chat_member"]["from"]["id"] == page_sim.page.person.id
    assert service["message"]["new_chat_members"] == [page_sim.bot]


async def test_page_is_disabled_by_default(sim, http):
    assert (await http.get(sim.url)).status == 404


@pytest.mark.parametrize(
    ("method", "path", "headers"),
    [
        ("POST", "/people", {}),
        ("POST", "/people", {"Origin": "null"}),
        ("POST", "/people", {"Origin": "http://other.invalid"}),
        ("POST", "/people", {"Origin": "http://127.0.0.1"}),
        ("POST", "/people", {"Origin": "http://other.invalid", "Host": "other.invalid"}),
        ("GET", "/events", {"Origin": "http://other.invalid"}),
        ("GET", "/events", {"Host": "localhost.other.invalid"}),
    ],
)
async def test_cross_origin_request_is_rejected(page_sim, http, method, path, headers):
    reply = await http.request(method, page_sim.url + path, json={"name": "Eve"}, headers=headers)
    assert (reply.status, len(page_sim.users)) == (403, 1)


async def test_content_security_policy_denies_by_default(page_sim, http):
    policy = (await http.get(page_sim.url)).headers["Content-Security-Policy"]
    assert "default-src 'none'" in policy
    assert "frame-ancestors 'none'" in policy


@pytest.mark.parametrize(
    ("path", "body", "expected"),
    [
        ("/say", {"text": " "}, "A message has 1 to 4096 characters."),
        ("/say", {"text": "a" * 4097}, "A message has 1 to 4096 characters."),
        ("/say", {"text": 7}, "That request makes no sense."),
        ("/say", {"text": "a", "person": 7}, "There is no such person. Reload the page."),
        ("/say", {"text": "a", "chat": 7}, "This person is not in that chat."),
        ("/tap", {"message": 7, "data": "a"}, "That message is gone."),
        ("/open", {"url": "https://t.me/other_bot"}, "That link does not lead to the bot."),
        ("/launch", {"url": "https://app.invalid/"}, LAUNCH_ERROR),
        ("/launch", {"url": "javascript://127.0.0.1/"}, LAUNCH_ERROR),
        ("/launch", {"url": "http://app.invalid\\@127.0.0.1:1/"}, LAUNCH_ERROR),
        ("/launch", {"url": "http://["}, LAUNCH_ERROR),
        ("/write-access", {"person": 7}, "There is no such person. Reload the page."),
        ("/people", {"name": "a" * 65}, "A name has 1 to 64 characters."),
        ("/people", {"name": "Bo", "language": "<b>"}, "That request makes no sense."),
    ],
)
async def test_invalid_input_returns_400_with_a_message(
    page_sim, post_action, path, body, expected
):
    page_sim.updates.drop_pending()
    assert await post_action(path, **body) == (400, expected)
    assert not page_sim.updates.pending


async def test_mini_app_cannot_have_the_origin_of_the_page(page_sim, post_action):
    assert await post_action("/launch", url=page_sim.url) == (400, LAUNCH_ERROR)


async def test_user_count_and_body_size_are_limited(post_action):
    assert [(await post_action("/people", name="Bo"))[0] for _ in range(16)] == [200] * 15 + [400]
    assert (await post_action("/say", text="a" * 2**20))[0] == 413
