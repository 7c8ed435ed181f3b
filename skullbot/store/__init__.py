"""Redis repositories, one in each module. docs/storage.md lists the keys.

Key names are part of the storage format, so some differ from the code's terms: `agenda` is the
schedule, `pulse` the heartbeats, `once` an idempotency key, `place` a chat address, `damaged` the
quarantine. In Lua, `PREFIX` is defined by `RedisConnection.register_script`.
"""
