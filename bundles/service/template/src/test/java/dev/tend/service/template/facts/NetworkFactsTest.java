package dev.tend.service.template.facts;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tend.api.graph.Value;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NetworkFactsTest {
  @TempDir Path root;

  private void write(String file, String text) throws IOException {
    Files.createDirectories(root.resolve(file).getParent());
    Files.writeString(root.resolve(file), text);
  }

  private static NetworkFacts.Address address(String literal, int prefix) {
    return new NetworkFacts.Address(InetAddress.ofLiteral(literal), prefix);
  }

  @ParameterizedTest
  @CsvSource({
    "web1, '127.0.1.1\tweb1.example.com web1 # ours', web1.example.com, example.com",
    "web1, '# 192.0.2.1 web1.example.com web1', web1, ''",
    "web1, '127.0.0.1 localhost.localdomain web1', web1, ''",
    "web1.example.org, '', web1.example.org, example.org"
  })
  void theFullNameComesFromTheHostsFile(String nodename, String hosts, String fqdn, String domain)
      throws IOException {
    write("proc/sys/kernel/hostname", nodename + "\n");
    write("etc/hosts", "127.0.0.1 localhost\n\n" + hosts + "\n");
    assertThat(NetworkFacts.gather(root, List.of()))
        .containsEntry("fqdn", fqdn)
        .containsEntry("domain", domain);
  }

  @Test
  void theDefaultAddressIsTheOneInTheNetworkOfTheBestGateway() throws IOException {
    String gateway = ByteOrder.nativeOrder() == ByteOrder.LITTLE_ENDIAN ? "010200C0" : "C0000201";
    write(
        "proc/net/route",
        """
        Iface Destination Gateway Flags RefCnt Use Metric Mask MTU Window IRTT
        wlan0 00000000 00000000 0001 0 0 600 00000000 0 0 0
        eth0 00000000 %s 0003 0 0 100 00000000 0 0 0
        """
            .formatted(gateway));
    write(
        "proc/net/ipv6_route",
        "%1$s 00 %1$s 00 fe80%2$s1 00000400 00000001 00000000 00000003 eth0\n"
            .formatted("0".repeat(32), "0".repeat(27)));
    var eth0 =
        new NetworkFacts.Device(
            "eth0",
            true,
            "02:00:00:00:00:01",
            1500,
            List.of(
                address("198.51.100.9", 24),
                address("192.0.2.7", 24),
                address("fe80::9", 64),
                address("2001:db8:0:0:1:0:0:0", 48)));
    var wlan0 =
        new NetworkFacts.Device("wlan0", true, "", 1400, List.of(address("203.0.113.2", 28)));
    Map<String, Object> facts = NetworkFacts.gather(root, List.of(wlan0, eth0));
    assertThat(facts.keySet()).containsExactlyElementsOf(HostFacts.NETWORK);
    assertThat(facts.get("default_ipv4"))
        .hasToString("{address=192.0.2.7, prefix=24, interface=eth0, gateway=192.0.2.1}");
    assertThat(facts.get("default_ipv6"))
        .hasToString("{address=2001:db8:0:0:1::, prefix=48, interface=eth0, gateway=fe80::1}");
    assertThat(String.valueOf(facts.get("interfaces")))
        .endsWith(
            "wlan0={ipv4=[{address=203.0.113.2, prefix=28}], ipv6=[], mac=, mtu=1400, up=true}}")
        .doesNotContain("fe80");
  }

  @Test
  void theInterfacesThatComeAndGoWithContainersAreLeftOut() throws IOException {
    write("sys/class/net/eth1/device/vendor", "0x1af4");
    write("sys/class/net/br0/uevent", "DEVTYPE=bridge\nINTERFACE=br0\n");
    write("sys/class/net/veth1/uevent", "INTERFACE=veth1\n");
    List<NetworkFacts.Device> devices =
        Stream.of("eth1", "br0", "veth1")
            .map(
                name -> new NetworkFacts.Device(name, true, "", 1, List.of(address("fe80::9", 64))))
            .toList();
    assertThat(String.valueOf(NetworkFacts.gather(root, devices).get("interfaces")))
        .contains("eth1", "br0")
        .doesNotContain("veth1");
  }

  @Test
  void thisHostHasEachFactThatIsNamed() {
    assertThat(HostFacts.ofThisHost().entries().stream().map(Value.Entry::key))
        .containsExactlyElementsOf(HostFacts.NAMES);
  }
}
