package dev.tend.itests.host;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tend.itests.harness.OnTestHost;
import dev.tend.itests.harness.TestHost;
import dev.tend.itests.harness.TestSite;
import java.io.IOException;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

@OnTestHost
class VirtWithoutLibvirtTest {
  @AutoClose private static final TestHost HOST = TestHost.boot("base");
  @AutoClose private final TestSite site = HOST.site();

  @Test
  void saysWhatToInstallUnlessAnEarlierChangeMayDoSo() throws IOException {
    site.resources(
        """
        exec: [{name: install, cmd: "true", before: "virt[later]"}]
        virt:
        - {name: now, uri: "qemu:///system", memory: 65536}
        - {name: later, uri: "qemu:///system", memory: 65536}
        """);

    assertThat(site.tend("plan", TestSite.GRAPH).finish().failed().all())
        .contains("failed virt[now]", "install the packages libvirt-daemon-system")
        .contains("unknown virt[later]");
  }

  @Test
  void refusesFieldsThatMakeNoSense() throws IOException {
    site.resources(
        """
        virt:
        - {name: a/b, cpus: 3, maxcpus: 2, osinit: "x\\ny", network: [{name: lan, mac: nope}]}
        - {name: c, transient: true, disk: [{source: c.img}]}
        """);

    assertThat(site.tend("validate", TestSite.GRAPH).finish().failed().all())
        .contains(
            "hold a slash",
            "cpus cannot exceed maxcpus, which is 2",
            "osinit cannot hold a line break",
            "a mac must look like",
            "a source must start with / or ~/");
  }
}
