package dev.tend.itests.host;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tend.itests.harness.OnTestHost;
import dev.tend.itests.harness.Site;
import dev.tend.itests.harness.Tend;
import dev.tend.itests.harness.TestHost;
import java.io.IOException;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** The {@code pkg} kind with Debian's builds of dnf and rpm. */
@OnTestHost
class DnfTest {
  @AutoClose private static final TestHost HOST = TestHost.boot("tools");
  private static final String QUERY = "rpm -qa --qf '%{NAME} %{VERSION}\\n' | sort | paste -sd,";

  @AutoClose private final Site site = HOST.site();

  private void build(String name, String version, String header) throws IOException {
    site.write(
        "tiny.spec",
        """
        Name: %s
        Version: %s
        Release: 1
        Summary: for tests
        License: none
        BuildArch: noarch
        %s
        %%description
        %%files
        """
            .formatted(name, version, header));
    site.shell("rpmbuild --quiet -bb --define '_rpmdir /srv/rpms' tiny.spec");
  }

  @Test
  void installsPinsRepairsAndUndoes() throws IOException {
    build("app", "1", "Requires: lib");
    build("lib", "1", "");
    build("pin", "1", "");
    build("pin", "2", "");
    site.install("/etc/dnf/vars/releasever", "1\n");
    site.install(
        "/etc/yum.repos.d/tiny.repo", "[tiny]\nname=tiny\nbaseurl=file:///srv/rpms\ngpgcheck=1\n");
    site.shell("createrepo_c /srv/rpms; rpm -i /srv/rpms/noarch/pin-2-1.noarch.rpm");
    site.write(
        Site.GRAPH,
        """
        graph: test
        on_remove: undo
        resources:
          pkg:
          - {name: app, tool: dnf, allowuntrusted: true, state: newest}
          - {name: pin, tool: dnf, allowuntrusted: true, state: 1-1}
          - {name: nothing, tool: dnf, allowuntrusted: true}
        """);

    Tend tend = site.start().awaitLog("no source offers a package named nothing");
    site.awaitShell(QUERY, "app 1,lib 1,pin 1");
    site.shell("rpm -e app");
    tend.awaitLog("pkg[app]: created", 2);
    assertThat(site.shell(QUERY)).isEqualTo("app 1,lib 1,pin 1");
    var _ = tend.stop();

    site.apply("--destroy").succeeded();
    assertThat(site.shell(QUERY)).isEqualTo("pin 2");
  }
}
