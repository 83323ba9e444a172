"""A real Neo4j on loopback, run with the configuration that Mynah ships."""

import os
import signal
import subprocess

import neo4j

from installer.graph import java_options
from tests.rig import NEO4J_JARS, ROOT, eventually, free_port

PASSWORD = "only-for-tests"
TLS = """\
server.bolt.tls_level=OPTIONAL
dbms.ssl.policy.bolt.enabled=true
dbms.ssl.policy.bolt.base_directory=tls
"""


def self_signed(certificate, key):
    certificate.parent.mkdir(exist_ok=True)
    request = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=test -addext subjectAltName=IP:127.0.0.1"
    subprocess.run([*request.split(), "-out", certificate, "-keyout", key], check=True, capture_output=True)


class Neo4jServer:
    def __init__(self, home):
        port = free_port()
        self.uri = f"bolt://127.0.0.1:{port}"
        self.environment = {"MYNAH_NEO4J_URI": self.uri, "MYNAH_NEO4J_PASSWORD": PASSWORD}
        self._home = home
        self.data, self.certificate = home / "data", home / "tls/public.crt"
        self.process = None
        shipped = (ROOT / "systemd/neo4j.conf").read_text().replace("/mnt/mynah/neo4j", str(home))
        (home / "conf").mkdir()
        self_signed(self.certificate, home / "tls/private.key")
        (home / "conf/neo4j.conf").write_text(f"{shipped}{TLS}server.bolt.listen_address=127.0.0.1:{port}\n")
        self._java = ["java", *java_options(shipped, NEO4J_JARS)]
        admin = [*self._java, "org.neo4j.cli.AdminTool", "dbms", "set-initial-password", PASSWORD]
        subprocess.run(admin, env=os.environ | {"NEO4J_HOME": str(home)}, check=True, capture_output=True)

    def start(self):
        if self.process is None:
            places = [f"--home-dir={self._home}", f"--config-dir={self._home}/conf", "--console-mode"]
            with (self._home / "console.log").open("a") as log:
                command = [*self._java, "org.neo4j.server.CommunityEntryPoint", *places]
                self.process = subprocess.Popen(command, stdout=log, stderr=log, stdin=subprocess.DEVNULL)
        self.process.send_signal(signal.SIGCONT)
        eventually(self._answers, within_s=180)

    def kill(self):
        if self.process:
            self.process.kill()
            self.process.wait()
        self.process = None

    def freeze(self):
        self.process.send_signal(signal.SIGSTOP)

    def cypher(self, query, **parameters):
        with neo4j.GraphDatabase.driver(self.uri, auth=("neo4j", PASSWORD)) as driver, driver.session() as session:
            return session.run(query, parameters).values()

    def _answers(self):
        assert self.process.poll() is None, (self._home / "console.log").read_text()
        try:
            return self.cypher("RETURN 1")
        except (neo4j.exceptions.DriverError, neo4j.exceptions.Neo4jError):
            return False
