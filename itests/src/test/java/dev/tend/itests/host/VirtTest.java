package dev.tend.itests.host;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tend.itests.harness.OnTestHost;
import dev.tend.itests.harness.TendProcess;
import dev.tend.itests.harness.TendResult;
import dev.tend.itests.harness.TestHost;
import dev.tend.itests.harness.TestSite;
import java.io.IOException;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** The guests are emulated and have no system, so they ignore a request to shut down. */
@OnTestHost
class VirtTest {
  private static final String QEMU = "uri: 'qemu:///system', shutdown_timeout: 0";

  @AutoClose private static final TestHost HOST = TestHost.bootWithJava("tools");
  @AutoClose private final TestSite site = HOST.site();

  @Test
  void keepsTheContracts() throws IOException {
    HOST.passes(VirtContract.class);
  }

  @Test
  void repairsGuestsOverOneConnectionAlsoAfterTheDaemonRestarts() throws IOException {
    site.resources(
        """
        virt:
        - {name: kept, %1$s, state: running, memory: 65536, maxcpus: 2}
        - {name: "a<b>&'c", %1$s, memory: 65536}
        """
            .formatted(QEMU));
    TendProcess tend = site.run();
    assertThat(tend.log()).contains("emulated, as there is no KVM");
    assertThat(site.shell("virsh list --inactive --name")).contains("a<b>&'c");
    site.awaitShell("grep -c ' 03 .*/libvirt-sock$' /proc/net/unix", "1");

    site.shell("virsh suspend kept");
    tend.awaitLog("state: paused -> running");
    site.shell("systemctl restart libvirtd; virsh suspend kept");
    tend.awaitLog("state: paused -> running", 2);
    site.shell("virsh destroy kept");
    tend.awaitLog("state: shutoff -> running");

    assertThat(site.shell("virsh domstate kept")).startsWith("running");
    assertThat(tend.stop().succeeded().log()).doesNotContain("libvirt: ");
  }

  @Test
  void followsEditsLiveWhereItCanAndElseAsRestartondivergeSays() throws IOException {
    site.shell("truncate -s 1M /srv/edited.img");
    String disk = "cpus: 2, memory: 65536, state: running, disk: [{source: /srv/edited.img}]";
    edited("cpus: 1, memory: 131072, state: running");
    TendProcess tend = site.run();
    String id = site.shell("virsh domid edited");

    edited("cpus: 2, memory: 65536, state: running");
    tend.awaitLog("live cpus: 1 -> 2").awaitLog("has not yet followed the request for 65536 KiB");
    assertThat(site.shell("virsh vcpucount edited --live --active")).startsWith("2");

    edited(disk);
    tend.awaitLog("takes a restart (disk: nothing -> /srv/edited.img raw)");
    edited(disk + ", restartondiverge: ignore");
    tend.awaitLog("waits for the guest's next start");
    assertThat(site.shell("virsh domblklist edited --inactive")).contains("edited.img");
    edited(disk + ", restartondiverge: ifneeded");
    tend.awaitLog("did not shut down within 0 s, and is left running");
    assertThat(site.shell("virsh domid edited")).isEqualTo(id);
    edited(disk + ", restartondiverge: ifneeded, on_shutdown_timeout: destroy");
    tend.awaitLog("changed (restart: for disk)");
    assertThat(site.shell("virsh domblklist edited")).contains("edited.img");
    tend.stop().succeeded();

    site.apply("--destroy").succeeded();
    assertThat(site.shell("virsh list --all --name; ls /srv/edited.img").lines())
        .doesNotContain("edited")
        .contains("/srv/edited.img");
  }

  private void edited(String fields) throws IOException {
    site.resources(
        "virt: [{name: edited, on_remove: undo, maxcpus: 2, %s, %s}]".formatted(QEMU, fields));
  }

  @Test
  void undoRestoresDomainsThatOthersDefined() throws IOException {
    for (String name : new String[] {"changed", "deleted"}) {
      site.write(
          "domain.xml",
          """
          <domain type='qemu'><name>%s</name><memory>65536</memory><os><type>hvm</type></os>
            <devices><graphics type='vnc' passwd='hunter2'/>
              <disk type='file'><source file='/srv/old.img'/><target dev='hda'/></disk>
            </devices></domain>
          """
              .formatted(name));
      site.shell("virsh define domain.xml");
    }
    String dump = "virsh dumpxml --security-info changed; virsh dumpxml --security-info deleted";
    String before = site.shell(dump);
    site.resources(
        """
        virt:
        - {name: deleted, on_remove: undo, %1$s, transient: true, state: shutoff}
        - {name: changed, on_remove: undo, %1$s, cpus: 2, memory: 100000, boot: [cdrom, hd],
           disk: [{source: ~/new.img, type: qcow2}], cdrom: [{source: /srv/a.iso}],
           filesystem: [{source: /srv, target: srv, read_only: true}]}
        """
            .formatted(QEMU));

    assertThat(site.apply().succeeded().all()).doesNotContain("hunter2");
    assertThat(site.shell("virsh list --all --name")).doesNotContain("deleted");
    assertThat(site.shell("virsh dumpxml --security-info changed"))
        .contains("/root/new.img", "/srv/a.iso", "hunter2");
    assertThat(site.apply().succeeded().all()).contains("0 changed");

    site.apply("--destroy").succeeded();
    // The controller that libvirt added for the CD-ROM stays.
    assertThat(site.shell(dump).replaceAll("(?s) *<controller type='sata'.*?</controller>\n", ""))
        .isEqualTo(before);
  }

  /** libvirt's test driver asks for a login, and its guests do shut down. */
  @Test
  void logsInAndRestartsGracefullyOnRefresh() throws IOException {
    site.write(
        "node.xml",
        """
        <node><auth><user password='sesame-1'>ali</user></auth>
          <domain type='test'><name>old</name><memory>65536</memory><os><type>hvm</type></os></domain>
        </node>
        """);
    site.resources(
        """
        exec: [{name: poke, cmd: "true", notify: "virt[old]"}]
        virt:
        - {name: old, uri: "test://$DIR/node.xml", restartonrefresh: true,
           auth: {username: ali, password: sesame-1}}
        - {name: wrong, uri: "test://$DIR/node.xml", auth: {username: ali, password: sesame-2}}
        - {name: brief, uri: "test:///default", transient: true, state: paused, memory: 65536,
           network: [{name: default}]}
        - {name: test, uri: "test:///default", state: shutoff}
        """);

    TendResult ending = site.apply().failed();

    assertThat(ending.all())
        .contains(
            "virt[old]: refreshed (restart: for a refresh)",
            "check auth",
            "virt[brief]: created",
            "virt[test]: changed (state: running -> shutoff)")
        .doesNotContain("sesame", "libvirt: ");
  }
}
