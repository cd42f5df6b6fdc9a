"""A TCP proxy that does to connections what bad networks do."""

import asyncio
from contextlib import suppress


class FaultProxy:
    """`async with FaultProxy(port) as proxy`, then connect to `proxy.port`.

    `delay_s` is added each way. With `idle_s`, a connection that carries nothing for so long is cut.
    """

    def __init__(self, target_port, delay_s=0.0, idle_s=None):
        self.target_port, self.delay_s, self.idle_s = target_port, delay_s, idle_s
        self.accepting = True
        self._frozen = set()
        self._connections = {}

    async def __aenter__(self):
        self._server = await asyncio.start_server(self._serve, "127.0.0.1", 0)
        self.port = self._server.sockets[0].getsockname()[1]
        self.url = f"http://127.0.0.1:{self.port}"
        return self

    async def __aexit__(self, *failure):
        self._server.close()
        tasks = list(self._connections)
        self.cut()
        await asyncio.gather(*tasks, return_exceptions=True)

    def freeze(self):
        """Today's connections go silent for good, with no close. New ones work."""
        self._frozen |= set(self._connections)

    def cut(self):
        """Today's connections are reset. New ones work, unless `accepting` is false."""
        for ended in self._connections.values():
            ended.set()

    async def _serve(self, client_reader, client_writer):
        task, ended, writers, pumps = asyncio.current_task(), asyncio.Event(), [client_writer], []
        self._connections[task] = ended
        try:
            with suppress(OSError):
                if not self.accepting:
                    return
                server_reader, server_writer = await asyncio.open_connection("127.0.0.1", self.target_port)
                writers.append(server_writer)
                async with asyncio.timeout(self.idle_s) as idle:
                    for reader, writer in ((client_reader, server_writer), (server_reader, client_writer)):
                        queue = asyncio.Queue()
                        pumps.append(asyncio.create_task(self._read(reader, queue, idle)))
                        pumps.append(asyncio.create_task(self._write(writer, queue, task, ended)))
                    await ended.wait()
        finally:
            del self._connections[task]
            for pump in pumps:
                pump.cancel()
            for writer in writers:
                writer.transport.abort()

    async def _read(self, reader, queue, idle):
        loop = asyncio.get_running_loop()
        with suppress(OSError):
            while data := await reader.read(65536):
                if self.idle_s and not idle.expired():
                    idle.reschedule(loop.time() + self.idle_s)
                queue.put_nowait((loop.time() + self.delay_s, data))
        queue.put_nowait((loop.time() + self.delay_s, b""))

    async def _write(self, writer, queue, connection, ended):
        loop = asyncio.get_running_loop()
        with suppress(OSError):
            while True:
                due, data = await queue.get()
                await asyncio.sleep(due - loop.time())
                if connection in self._frozen:
                    continue
                if not data:
                    writer.close()
                    await writer.wait_closed()
                    break
                writer.write(data)
                await writer.drain()
        ended.set()
