import time

import pytest

from skullbot.services.notifications import NotificationService
from skullbot.store import notifications
from skullbot.store.notifications import Announcement, NotificationRepository
from skullbot.table.errors import RejectedError
from skullbot.table.values import ChatAddress, Person
from tests.harness import get_bot_messages, wait_for_message, wait_until
from tests.support.inspection import get_redis_key
from tests.support.store import Store


def get_notifications(player):
    return [m for m in get_bot_messages(player.chat) if " is open " in m.text]


async def add_subscriber(harness, name, **kwargs):
    player = await harness.add_player(name, **kwargs)
    player.say("/notify")
    await wait_for_message(harness.group, f"{name}\n🔔")
    return player


async def test_subscriber_is_notified_of_the_next_lobby_only(harness):
    ann, bo, cy, di = [await add_subscriber(harness, name) for name in ("Ann", "Bo", "Cy", "Di")]
    bo.say("/notify")
    cy.say("/notify off")
    harness.group.leave(di.user)
    await wait_for_message(harness.group, "Cy\n🔕")
    for _ in range(2):
        await harness.wait_until_idle()
        await harness.open_lobby(ann)
        await wait_for_message(bo.chat, "A table is open in The Crown")
        ann.say("/endgame")
    await harness.wait_until_idle()
    assert [len(get_notifications(player)) for player in (ann, bo, cy, di)] == [0, 1, 0, 0]
    assert not get_notifications(bo)[0].silent


async def test_subscription_follows_a_group_upgrade_and_links_to_the_lobby(harness):
    bo = await add_subscriber(harness, "Bo")
    supergroup = harness.add_group(group=harness.group.upgrade())
    ann = await supergroup.add_player("Ann")
    await harness.wait_until_idle()
    ann.say(f"/newgame@{harness.sim.bot['username']}")
    notification = await wait_for_message(bo.chat, "A table is open")
    assert notification.button("Group").url.endswith(f"/{supergroup.board.id}")


async def test_notification_is_sent_after_a_failure_and_a_restart(harness):
    ann, bo = await harness.add_player("Ann"), await add_subscriber(harness, "Bo")
    harness.sim.faults.fail("sendMessage", bo.chat, status=502)
    await harness.open_lobby(ann)
    await wait_until(lambda: harness.sim.counts["sendMessage", 502])
    await harness.stop_bot()
    harness.clock.advance(15)
    await harness.start_bot()
    await wait_for_message(bo.chat, "A table is open")
    await wait_until(lambda: not harness.redis.client.keys(get_redis_key(harness, "outbox*")))
    assert len(get_notifications(bo)) == 1


async def test_notification_is_not_repeated_after_a_lost_response(harness):
    ann, bo = await harness.add_player("Ann"), await add_subscriber(harness, "Bo")
    harness.sim.faults.lose_reply("sendMessage", bo.chat)
    await harness.open_lobby(ann)
    await wait_for_message(bo.chat, "A table is open")
    await wait_until(lambda: not harness.redis.client.keys(get_redis_key(harness, "outbox*")))
    assert len(get_notifications(bo)) == 1


async def test_unreachable_subscriber_gets_a_link_and_blocks_nobody(harness):
    await add_subscriber(harness, "Bo", started=False)
    assert harness.group.last.button("Open our private chat").url
    cy = await add_subscriber(harness, "Cy")
    await harness.open_lobby("Ann")
    await wait_for_message(cy.chat, "A table is open")
    await wait_until(lambda: not harness.redis.client.keys(get_redis_key(harness, "outbox*")))


async def test_repeated_announcement_ignores_later_subscribers(redis_server):
    async with Store(redis_server.url, 1) as store:
        repository, now = NotificationRepository(store.connection), time.time()
        announcement = Announcement(ChatAddress(-1), "The Crown", now, is_tournament=True)
        await repository.subscribe(-1, 1, "en", now - 1)
        assert await repository.enqueue(announcement) == 1
        await repository.subscribe(-1, 1, "en", now + 1)
        assert await repository.enqueue(announcement) == 0
        assert [item.user_id for item in await repository.claim(now, 5)] == [1]
        assert await repository.claim(now + 1, 5) == []
        (notification,) = await repository.claim(now + 10, 5)  # after a crash before the send
        assert await repository.mark_sending(notification)
        assert not await repository.mark_sending(notification)
        assert await repository.claim(now + 20, 5) == []  # after a crash during the send


async def test_subscriptions_are_limited_until_they_expire(redis_server):
    async with Store(redis_server.url, 1) as store:
        now, person = time.time(), Person(1, "Ann", "en")
        service = NotificationService(NotificationRepository(store.connection), lambda: now)
        for chat_id in range(-notifications.MAX_SUBSCRIPTIONS_PER_USER, 0):
            await service.subscribe(chat_id, person)
        await service.subscribe(-1, person)
        with pytest.raises(RejectedError, match="TOO_MANY_SUBSCRIPTIONS"):
            await service.subscribe(-999, person)
        now += notifications.SUBSCRIPTION_SECONDS + 1
        await service.subscribe(-999, person)
        assert not await service.is_subscribed(-1, person.id)
