package dev.tend.itests.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tend.itests.harness.EtcdServer;
import dev.tend.itests.harness.TemporaryUserCredentials;
import dev.tend.itests.harness.TestSite;
import java.io.IOException;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.ResourceLock;

/** Clusters that are given http:// URLs on loopback, and no credentials. */
@ResourceLock(ClusterHosts.LANE_A)
class DefaultSecurityTest {
  @AutoClose private final ClusterHosts hosts = new ClusterHosts();
  @AutoClose private final TestSite site = new TestSite();

  @Test
  void tendsThatStartAtOnceShareNewCredentialsWithoutWhichNoEndpointAnswers() throws IOException {
    String fresh = "env " + TemporaryUserCredentials.VARIABLE + "=" + site.path("made");
    ClusterHost first = hosts.add("a").under(fresh);
    String unusual = "http://127.0.0.2:";
    ClusterHost second =
        new ClusterHost("b", unusual + EtcdServer.freePort(), unusual + EtcdServer.freePort())
            .under(fresh)
            .seededBy(first);
    first.start();
    hosts.add(second).start().awaitVoters("a", "b");
    assertThat(site.shell("find made -perm /077 -o -name '.draft*'")).isBlank();

    String identity = "--cert made/hosts/localhost/cert.pem --key made/hosts/localhost/key.pem ";
    for (String url : new String[] {first.clientUrl + "/metrics", first.peerUrl + "/members"}) {
      String secure = url.replace("http:", "https:");
      assertThat(answerTo(identity + secure)).isEqualTo("200");
      assertThat(answerTo(secure)).isEqualTo("000");
      assertThat(answerTo(url)).isNotEqualTo("200");
    }
    assertThat(answerTo(identity + "-d {} " + first.tlsUrl() + "/v3/maintenance/status"))
        .isEqualTo("404");
  }

  private String answerTo(String request) throws IOException {
    String curl = "curl -sk --http1.1 --noproxy '*' -o /dev/null -w '%{http_code}' ";
    return site.shell(curl + request + " || true");
  }

  @Test
  void serverInPlainTextIsUsedOnlyWhenThatIsAllowed() throws IOException {
    try (EtcdServer open = new EtcdServer().start()) {
      site.resources("kv:\n- {name: key, key: key, value: set}");
      for (String command : new String[] {"apply", "run", "plan"}) {
        assertThat(
                site.tend(command, TestSite.GRAPH, "--seeds=" + open.url()).finish().failed().all())
            .contains("speaks plain text", "give --allow-plaintext");
      }
      assertThat(open.revision()).isEqualTo(1);

      assertThat(site.apply("--seeds=" + open.url(), "--allow-plaintext").succeeded().log())
          .contains("any user of this machine");
      assertThat(open.revision()).isGreaterThan(1);
    }
  }

  @Test
  void folderOfCredentialsThatOthersCanWriteToIsRefused() throws IOException {
    site.shell("mkdir -m 777 shared");
    ClusterHost host =
        hosts
            .add("a")
            .under("env " + TemporaryUserCredentials.VARIABLE + "=" + site.path("shared"));

    assertThat(host.launch("run").finish().failed().log()).contains("other users can write to");
    assertThat(site.path("shared")).isEmptyDirectory();
  }
}
