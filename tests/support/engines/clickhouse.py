import json
import urllib.error
import urllib.request

from tests.support.engines.base import PASSWORD, DatabaseServer, find_program

CONFIG = """<yandex>
<logger><console>1</console><level>warning</level></logger>
<listen_host>127.0.0.1</listen_host><http_port>{port}</http_port>
<path>{folder}/data/</path><mark_cache_size>67108864</mark_cache_size>
<users_config>users.xml</users_config>
</yandex>"""
USERS = f"""<yandex>
<profiles><default/></profiles><quotas><default/></quotas>
<users><default>
<password>{PASSWORD}</password><networks><ip>127.0.0.1</ip></networks>
<profile>default</profile><quota>default</quota>
</default></users>
</yandex>"""


class ClickHouse(DatabaseServer):
    engine = "clickhouse"
    user = "default"

    def initialize(self):
        (self.folder / "config.xml").write_text(CONFIG.format(port=self.port, folder=self.folder))
        (self.folder / "users.xml").write_text(USERS)

    def launch(self):
        return self.spawn([find_program("clickhouse-server"), "--config-file=config.xml"])

    def admin(self, sql, database=None):
        """A script has a semicolon and a line break after each statement."""
        query = f"database={database or 'default'}&default_format=JSONCompact&wait_end_of_query=1"
        headers = {"X-ClickHouse-User": self.user, "X-ClickHouse-Key": PASSWORD}
        opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        body = b""
        for statement in filter(str.strip, sql.split(";\n")):
            url = f"http://127.0.0.1:{self.port}/?{query}"
            try:
                with opener.open(urllib.request.Request(url, statement.encode(), headers)) as reply:
                    body = reply.read()
            except urllib.error.HTTPError as error:
                raise AssertionError(error.read().decode()) from None
        return json.loads(body)["data"] if body else []
