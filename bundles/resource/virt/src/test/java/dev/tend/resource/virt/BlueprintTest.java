package dev.tend.resource.virt;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tend.api.Failure;
import dev.tend.api.kind.Uid;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class BlueprintTest {
  private static final String QEMU = "qemu:///system";
  private static final Platform KVM = new Platform("kvm", "x86_64");
  private static final String CAPABILITIES =
      """
      <capabilities><host><cpu><arch>x86_64</arch></cpu></host>
        <guest><os_type>hvm</os_type><arch name='i686'><domain type='kvm'/></arch></guest>
        <guest><os_type>hvm</os_type><arch name='x86_64'><domain type='qemu'/>%s</arch></guest>
        <guest><os_type>exe</os_type><arch name='x86_64'><domain type='lxc'/></arch></guest>
      </capabilities>
      """;

  @Test
  void choosesKvmForTheHostsArchitectureAndElseEmulation() throws Failure {
    assertThat(Platform.choose(CAPABILITIES.formatted("<domain type='kvm'/>"), false))
        .contains(KVM);
    assertThat(Platform.choose(CAPABILITIES.formatted(""), false))
        .contains(new Platform("qemu", "x86_64"));
    assertThat(Platform.choose("<capabilities/>", false)).isEmpty();
  }

  @Test
  void aContainerHasAnInitAndNoSpareCpus() throws Failure {
    Spec want = spec("lxc:///", List.of(), List.of());
    Platform platform = Platform.choose(CAPABILITIES.formatted(""), true).orElseThrow();

    Definition made = new Blueprint(want).applyTo(platform.bare(want));

    assertThat(made.xml())
        .contains("type=\"lxc\"", ">exe</type>", "<init>/bin/&lt;sh&gt;</init>")
        .doesNotContain("<boot");
    assertThat(made.maxCpus()).isEqualTo(2);
  }

  @Test
  void aListThatIsLeftOutEmptiesOnlyADomainThatTendMade() throws Failure {
    Spec with = spec(QEMU, List.of(drive("/a"), drive("/b")), List.of());
    Definition own = new Blueprint(with).applyTo(KVM.bare(with));
    Definition foreign = own.copy();
    foreign.root().child("metadata").remove();
    Blueprint without = new Blueprint(spec(QEMU, List.of(), List.of()));

    assertThat(own.xml()).contains("\"vda\"", "\"vdb\"");
    assertThat(Part.differing(own, without.applyTo(own))).containsExactly(Part.DISK);
    assertThat(Part.differing(foreign, without.applyTo(foreign))).isEmpty();
  }

  @Test
  void aCardKeepsItsMacUnlessAnotherAsksForIt() throws Failure {
    Spec.Network fixed = new Spec.Network("lan", "52:54:00:00:00:0A");
    Spec.Network any = new Spec.Network("lan", "");
    Spec first = spec(QEMU, List.of(), List.of(fixed));
    Definition found = new Blueprint(first).applyTo(KVM.bare(first));

    assertThat(Part.NETWORK.in(new Blueprint(spec(QEMU, List.of(), List.of(any))).applyTo(found)))
        .isEqualTo("lan 52:54:00:00:00:0a");
    assertThat(
            Part.NETWORK.in(
                new Blueprint(spec(QEMU, List.of(), List.of(any, fixed))).applyTo(found)))
        .isEqualTo("lan, lan 52:54:00:00:00:0a");
  }

  @Test
  void comesAfterItsDisksAndAfterALocalDaemon() {
    Uid daemon = Uid.unit("libvirtd.service");
    Spec local = spec(QEMU, List.of(drive("~/a.img")), List.of());

    assertThat(new Virt().uids(local).needed())
        .containsExactly(Uid.path(Path.of(System.getProperty("user.home"), "a.img")));
    assertThat(local.endpoint().needs()).contains(daemon, Uid.pkg("libvirt-daemon-system"));
    assertThat(new Endpoint("qemu+ssh://far/system", Optional.empty()).needs())
        .contains(Uid.pkg("libvirt0"))
        .doesNotContain(daemon);
  }

  private static Spec.Drive drive(String source) {
    return new Spec.Drive(Spec.Source.parse(source), "");
  }

  private static Spec spec(String uri, List<Spec.Drive> disks, List<Spec.Network> networks) {
    return new Spec(
        "guest",
        uri,
        Optional.empty(),
        false,
        2,
        Optional.empty(),
        65536,
        "/bin/<sh>",
        List.of(),
        disks,
        List.of(),
        networks,
        List.of(),
        Optional.empty(),
        true,
        Spec.Divergence.ERROR,
        false,
        300,
        Spec.Overdue.FAIL);
  }
}
