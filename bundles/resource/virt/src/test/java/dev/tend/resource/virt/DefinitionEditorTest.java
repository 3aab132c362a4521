package dev.tend.resource.virt;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tend.api.Failure;
import dev.tend.api.kind.Uid;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class DefinitionEditorTest {
  private static final String QEMU = "qemu:///system";
  private static final DomainType KVM = new DomainType("kvm", "x86_64");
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
    assertThat(DomainType.choose(CAPABILITIES.formatted("<domain type='kvm'/>"), false))
        .contains(KVM);
    assertThat(DomainType.choose(CAPABILITIES.formatted(""), false))
        .contains(new DomainType("qemu", "x86_64"));
    assertThat(DomainType.choose("<capabilities/>", false)).isEmpty();
  }

  @Test
  void aContainerHasAnInitAndNoSpareCpus() throws Failure {
    VirtSpec want = spec("lxc:///", List.of(), List.of());
    DomainType platform = DomainType.choose(CAPABILITIES.formatted(""), true).orElseThrow();

    DomainDefinition made = new DefinitionEditor(want).applyTo(platform.minimalDefinition(want));

    assertThat(made.xml())
        .contains("type=\"lxc\"", ">exe</type>", "<init>/bin/&lt;sh&gt;</init>")
        .doesNotContain("<boot");
    assertThat(made.maxCpus()).isEqualTo(2);
  }

  @Test
  void aListThatIsLeftOutEmptiesOnlyADomainThatTendMade() throws Failure {
    VirtSpec with = spec(QEMU, List.of(drive("/a"), drive("/b")), List.of());
    DomainDefinition own = new DefinitionEditor(with).applyTo(KVM.minimalDefinition(with));
    DomainDefinition foreign = own.copy();
    foreign.root().child("metadata").remove();
    DefinitionEditor without = new DefinitionEditor(spec(QEMU, List.of(), List.of()));

    assertThat(own.xml()).contains("\"vda\"", "\"vdb\"");
    assertThat(DomainProperty.differing(own, without.applyTo(own)))
        .containsExactly(DomainProperty.DISK);
    assertThat(DomainProperty.differing(foreign, without.applyTo(foreign))).isEmpty();
  }

  @Test
  void aCardKeepsItsMacUnlessAnotherAsksForIt() throws Failure {
    VirtSpec.Network fixed = new VirtSpec.Network("lan", "52:54:00:00:00:0A");
    VirtSpec.Network any = new VirtSpec.Network("lan", "");
    VirtSpec first = spec(QEMU, List.of(), List.of(fixed));
    DomainDefinition found = new DefinitionEditor(first).applyTo(KVM.minimalDefinition(first));

    assertThat(
            DomainProperty.NETWORK.valueIn(
                new DefinitionEditor(spec(QEMU, List.of(), List.of(any))).applyTo(found)))
        .isEqualTo("lan 52:54:00:00:00:0a");
    assertThat(
            DomainProperty.NETWORK.valueIn(
                new DefinitionEditor(spec(QEMU, List.of(), List.of(any, fixed))).applyTo(found)))
        .isEqualTo("lan, lan 52:54:00:00:00:0a");
  }

  @Test
  void comesAfterItsDisksAndAfterALocalDaemon() {
    Uid daemon = Uid.unit("libvirtd.service");
    VirtSpec local = spec(QEMU, List.of(drive("~/a.img")), List.of());

    assertThat(new VirtKind().uids(local).needed())
        .containsExactly(Uid.path(Path.of(System.getProperty("user.home"), "a.img")));
    assertThat(local.endpoint().needs()).contains(daemon, Uid.pkg("libvirt-daemon-system"));
    assertThat(new Endpoint("qemu+ssh://far/system", Optional.empty()).needs())
        .contains(Uid.pkg("libvirt0"))
        .doesNotContain(daemon);
  }

  private static VirtSpec.Drive drive(String source) {
    return new VirtSpec.Drive(VirtSpec.Source.parse(source), "");
  }

  private static VirtSpec spec(
      String uri, List<VirtSpec.Drive> disks, List<VirtSpec.Network> networks) {
    return new VirtSpec(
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
        VirtSpec.Divergence.ERROR,
        false,
        300,
        VirtSpec.TimeoutAction.FAIL);
  }
}
