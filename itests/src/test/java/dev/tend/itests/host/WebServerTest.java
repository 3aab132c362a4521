package dev.tend.itests.host;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tend.itests.harness.OnTestHost;
import dev.tend.itests.harness.ProjectPaths;
import dev.tend.itests.harness.TendProcess;
import dev.tend.itests.harness.TestHost;
import dev.tend.itests.harness.TestSite;
import java.io.IOException;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** {@code examples/webserver}, from nothing to nothing. */
@OnTestHost
class WebServerTest {
  private static final String GRAPH = ProjectPaths.ROOT + "/examples/webserver/site.yaml";
  private static final String PAGE = "curl -fs localhost:8080 | grep -o 'Welcome to shop' || true";

  /**
   * An undo never purges, so the package's own configuration files stay, as after apt-get remove.
   */
  private static final String STATE =
      """
      dpkg-query -W -f '${db:Status-Status} ${Package}\\n' | grep ^installed
      cat /etc/passwd /etc/group; pgrep -l nginx || true
      systemctl list-units --state active --plain --no-legend 'shop*' 'nginx*'
      find /etc /srv /usr/sbin -path /srv/image -prune -o -name '*shop*' -print -o -name nginx -type f -perm /1 -path '/usr/*' -print
      """;

  @AutoClose private static final TestHost HOST = TestHost.boot("base");
  @AutoClose private final TestSite site = HOST.site();

  @Test
  void convergesInOneRunRepairsItselfAndIsDestroyed() throws IOException {
    String before = site.shell(STATE);
    assertThat(site.tend("plan", GRAPH).finish().succeeded().out())
        .contains("pkg[nginx]", "user[shop]");

    site.tend("apply", GRAPH).finish().succeeded();
    site.awaitShell(PAGE, "Welcome to shop");
    site.shell("systemctl is-active shop-status.timer; systemctl start shop-status.service");
    assertThat(site.shell("curl -fs localhost:8080/status")).startsWith("checked by shop");

    site.tend("apply", GRAPH, "--detailed-exitcodes").finish().succeeded();

    TendProcess tend = site.tend("run", GRAPH).start().awaitConverged();
    site.shell("systemctl stop nginx");
    site.awaitShell(PAGE, "Welcome to shop");

    site.shell("sed -i s/8080/8081/ /etc/nginx/conf.d/shop.conf");
    tend.awaitLog("svc[nginx]: refreshed");
    assertThat(site.shell("cat /etc/nginx/conf.d/shop.conf")).contains("listen 8080;");

    site.shell("userdel --force shop");
    site.awaitShell("stat -c %U /srv/shop/index.html", "shop");

    site.shell("apt-get -q -y remove nginx");
    tend.awaitLog("pkg[nginx]: ");
    site.awaitShell(PAGE, "Welcome to shop");
    site.tend("wait").finish().succeeded();
    tend.stop().succeeded();

    site.tend("apply", GRAPH, "--destroy").finish().succeeded();
    assertThat(site.shell(STATE).lines())
        .containsExactlyInAnyOrderElementsOf(before.lines().toList());
  }
}
