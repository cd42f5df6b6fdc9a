"""A quiz's report, for its host to keep."""

import re

from fastapi import APIRouter, Request, Response

from buzzroom.engine.messages.base import Refusal, encode
from buzzroom.server.packs.report import Format, write_report
from buzzroom.server.routes import uploads
from buzzroom.server.routes.answers import file_of
from buzzroom.server.routes.dependencies import HostsRoom, ThisNode, ThisVisitor
from buzzroom.server.routes.results import NOT_RECORDED, read_result

router = APIRouter()

REPORT_CPU_SECONDS = 90.0
_FOR_THE_REPORT = re.compile(rb'\{"at_us":\d+,"message":\{"type":"(?:report|reseated)"')


@router.get(
    "/api/rooms/{code}/reports/{number}.{extension}",
    dependencies=[uploads.IN_TURN],
    responses={200: file_of(uploads.MEDIA_TYPES["html"], uploads.MEDIA_TYPES["xlsx"])},
)
async def download_report(
    request: Request, node: ThisNode, visitor: ThisVisitor, room: HostsRoom, number: int, extension: Format
) -> Response:
    """Each question of the room's nth game with its share of right answers, and each answer with its time."""
    result = await read_result(node, room, number)
    start, stop, is_whole = room.record.spans[number - 1]
    if not is_whole:
        raise Refusal(*NOT_RECORDED)
    lines = [encode(result)]
    async for page in node.store.journal(room.code, start, stop or start):
        await node.work.turn(visitor)
        lines += filter(_FOR_THE_REPORT.match, page)
    data, language = b"\n".join(lines), uploads.language_of(request)
    cpu_s = REPORT_CPU_SECONDS if len(data) > 2**20 else 0
    body = await uploads.written(
        write_report, data, language, cpu_s=cpu_s, format=extension, merged=room.evening.merged
    )
    return Response(body, headers=uploads.attachment(f"buzzroom-report-{number}", extension))
