"""The baseline on aiogram, with its defaults."""

from aiogram import Bot, Dispatcher
from aiogram.client.session.aiohttp import AiohttpSession
from aiogram.client.telegram import TelegramAPIServer
from aiogram.types import CallbackQuery, InlineKeyboardButton, InlineKeyboardMarkup

from benchmarks.baselines import work


async def on_tap(query: CallbackQuery, bot: Bot) -> None:
    chat = query.message.chat.id
    text, edit_count = await work.render_next_board(chat)
    await query.answer(work.TOAST)
    rows = [[InlineKeyboardButton(text=t, callback_data=d) for t, d in r] for r in work.KEYBOARD]
    keyboard = InlineKeyboardMarkup(inline_keyboard=rows)
    for message in range(query.message.message_id, query.message.message_id + edit_count):
        await bot.edit_message_text(
            text, chat_id=chat, message_id=message, parse_mode="HTML", reply_markup=keyboard
        )


if __name__ == "__main__":
    dispatcher = Dispatcher()
    dispatcher.callback_query.register(on_tap)
    session = AiohttpSession(api=TelegramAPIServer.from_base(work.API_URL))
    dispatcher.run_polling(Bot(work.TOKEN, session))
