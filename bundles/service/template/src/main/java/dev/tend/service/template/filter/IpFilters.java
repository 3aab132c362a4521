package dev.tend.service.template.filter;

import dev.tend.service.template.runtime.Invocation;
import dev.tend.service.template.runtime.NoneValue;
import dev.tend.service.template.runtime.PythonNumbers;
import dev.tend.service.template.runtime.TemplateException;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * The common forms of the filters for IP addresses in the collection {@code ansible.utils}. They
 * give false for what is no address, and none where a query has no answer. Both leave a list.
 */
final class IpFilters {
  static final String NAMES = "ipaddr ipv4 ipv6 ipwrap";

  private static final String PRIVATE =
      "10.0.0.0/8 100.64.0.0/10 172.16.0.0/12 192.0.0.0/24 192.168.0.0/16 198.18.0.0/15"
          + " 239.0.0.0/8 169.254.0.0/16 fc00::/7 fec0::/10 fe80::/10";
  private static final String LOOPBACK = "127.0.0.0/8 ::1";
  private static final String MULTICAST = "224.0.0.0/4 ff00::/8";
  private static final String NOT_PUBLIC = PRIVATE + " " + LOOPBACK + " " + MULTICAST;

  private IpFilters() {}

  static Object apply(Invocation call) {
    boolean wraps = call.name().equals("ipwrap");
    String query = wraps ? "wrap" : call.optionalText("query", "");
    if (!(call.subject() instanceof List)) {
      return answer(call, call.subject(), query);
    }
    List<Object> answers = new ArrayList<>();
    for (Object item : call.items()) {
      Object answer = answer(call, item, query);
      if (wraps || BuiltinFilters.isSet(answer)) {
        answers.add(answer);
      }
    }
    return answers;
  }

  private static Object answer(Invocation call, Object value, String query) {
    call.state().countSteps(20);
    IpNetwork network = value instanceof String text ? IpNetwork.parse(text) : null;
    if (network == null) {
      return call.name().equals("ipwrap") ? value : false;
    } else if (call.name().equals(network.bits() == 32 ? "ipv6" : "ipv4")) {
      return false;
    }
    return answer(network, value.toString(), query);
  }

  private static Object answer(IpNetwork ip, String text, String query) {
    String address = ip.format(ip.address());
    String cidr = ip.withPrefix(ip.address());
    String suffix = text.contains("/") ? "/" + ip.prefix() : "";
    boolean isFirst = ip.address().equals(ip.first());
    boolean isSingle = ip.prefix() == ip.bits();
    // A network of one or two addresses has none for itself, and none for broadcasts.
    boolean isTiny = ip.prefix() >= ip.bits() - 1;
    BigInteger reserved = isTiny ? BigInteger.ZERO : BigInteger.ONE;
    return switch (query) {
      case "" -> address + suffix;
      case "bool" -> true;
      case "address", "ip" -> onlyIf(isTiny || !isFirst || ip.bits() == 128, address);
      case "host" -> onlyIf(!isFirst || (ip.bits() == 32 ? isTiny : isSingle), cidr);
      case "address/prefix", "host/prefix" ->
          isTiny || !(isFirst || ip.address().equals(ip.last())) ? cidr : false;
      case "cidr" -> cidr;
      case "net" -> onlyIf(isFirst && !isSingle, cidr);
      case "network" -> ip.format(ip.first());
      case "subnet", "network/prefix" -> ip.withPrefix(ip.first());
      case "netmask" -> ip.format(ip.netmask());
      case "hostmask" -> ip.format(ip.hostmask());
      case "broadcast" -> onlyIf(!isTiny, ip.format(ip.last()));
      case "first_usable" -> onlyIf(!isSingle, ip.format(ip.first().add(reserved)));
      case "last_usable" -> onlyIf(!isSingle, ip.format(ip.last().subtract(reserved)));
      case "prefix" -> (long) ip.prefix();
      case "size" -> PythonNumbers.narrow(ip.size());
      case "version" -> ip.bits() == 32 ? 4L : 6L;
      case "wrap" -> ip.bits() == 32 ? text : "[" + address + "]" + suffix;
      case "private" -> onlyIf(isIn(ip, PRIVATE), text);
      case "public" -> onlyIf(isPublic(ip), text);
      case "loopback" -> onlyIf(isIn(ip, LOOPBACK), text);
      case "multicast" -> onlyIf(isIn(ip, MULTICAST), text);
      case "link-local" -> onlyIf(isIn(ip, "169.254.0.0/16 fe80::/10"), text);
      default -> {
        if (query.matches("-?[0-9]{1,40}")) {
          yield isSingle ? address + suffix : numbered(ip, new BigInteger(query));
        }
        IpNetwork range = IpNetwork.parse(query);
        if (range == null) {
          throw new TemplateException(
              "the query is a number, a network, or a word such as address, network, netmask or"
                  + " prefix; docs/filters.md has them all");
        }
        yield onlyIf(range.contains(ip), text);
      }
    };
  }

  private static Object numbered(IpNetwork ip, BigInteger index) {
    BigInteger offset = index.signum() < 0 ? index.add(ip.size()) : index;
    return offset.signum() < 0 || offset.compareTo(ip.size()) >= 0
        ? false
        : ip.withPrefix(ip.first().add(offset));
  }

  /** An address that reads as a netmask or a hostmask, such as 0.0.0.0, is not public either. */
  private static boolean isPublic(IpNetwork ip) {
    BigInteger number = ip.address();
    int ones = number.bitCount();
    return ones != number.bitLength()
        && ones != ip.bits() - number.getLowestSetBit()
        && !isIn(new IpNetwork(number, ip.bits(), ip.bits()), NOT_PUBLIC);
  }

  private static boolean isIn(IpNetwork ip, String ranges) {
    return Stream.of(ranges.split(" "))
        .anyMatch(range -> Objects.requireNonNull(IpNetwork.parse(range)).contains(ip));
  }

  private static Object onlyIf(boolean condition, String answer) {
    return condition ? answer : NoneValue.NONE;
  }
}
