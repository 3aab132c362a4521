package dev.tend.itests.host;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.tend.api.kind.Resource;
import dev.tend.itests.harness.TestHostContracts;
import dev.tend.resource.virt.VirtKind;
import dev.tend.testkit.DriftContract;
import dev.tend.testkit.Sandbox;
import dev.tend.testkit.UndoContract;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.extension.ExtendWith;

/** The domain stays shut off, since each start would cost a second. */
@ExtendWith(TestHostContracts.class)
class VirtContract implements DriftContract, UndoContract {
  @AfterEach
  void undefine() throws IOException {
    var _ = TestHostContracts.shell("virsh undefine sample || true");
  }

  /** Or it would keep running the code of a bundle that has been unloaded. */
  @AfterEach
  void theEventLoopEndsWithTheLastConnection() {
    await()
        .pollDelay(Duration.ZERO)
        .untilAsserted(() ->
            assertThat(Thread.getAllStackTraces().keySet())
                .extracting(Thread::getName)
                .doesNotContain("libvirt-events"));
  }

  @Override
  public Resource<?> kind() {
    return new VirtKind();
  }

  @Override
  public Map<String, ?> fields(Sandbox sandbox) {
    return Map.of("uri", "qemu:///system", "state", "shutoff", "cpus", 2, "memory", 65536);
  }

  @Override
  public Object state(Sandbox sandbox) throws IOException {
    return TestHostContracts.shell("cat /etc/libvirt/qemu/sample.xml 2>/dev/null || true");
  }

  @Override
  public Object substance(Sandbox sandbox) throws IOException {
    return state(sandbox);
  }

  @Override
  public void drift(Sandbox sandbox) throws IOException {
    var _ = TestHostContracts.shell("virsh undefine sample");
  }

  @Override
  public void edit(Sandbox sandbox) throws IOException {
    var _ =
        TestHostContracts.shell(
            "virsh attach-disk sample /srv/data.img vda --sourcetype file --config");
  }
}
