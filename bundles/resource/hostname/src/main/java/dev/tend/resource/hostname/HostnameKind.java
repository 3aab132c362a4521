package dev.tend.resource.hostname;

import static dev.tend.service.systemd.HostnameType.STATIC;
import static dev.tend.service.systemd.HostnameType.TRANSIENT;

import dev.tend.api.Bytes;
import dev.tend.api.Failure;
import dev.tend.api.kind.Context;
import dev.tend.api.kind.Doc;
import dev.tend.api.kind.Finding;
import dev.tend.api.kind.Kind;
import dev.tend.api.kind.Objections;
import dev.tend.api.kind.Past;
import dev.tend.api.kind.Provider;
import dev.tend.api.kind.Recheck;
import dev.tend.api.kind.Resource;
import dev.tend.api.kind.Uid;
import dev.tend.api.kind.Uids;
import dev.tend.api.kind.Watches;
import dev.tend.kit.ChangeBuilder;
import dev.tend.kit.PollingWatch;
import dev.tend.kit.PropertyHistory;
import dev.tend.service.systemd.Bus;
import dev.tend.service.systemd.HostnameType;
import dev.tend.service.systemd.SystemdClient;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.EnumMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.osgi.service.component.annotations.Component;

/** The machine's names, through hostnamed. */
@Component
@Kind("hostname")
public final class HostnameKind implements Resource<HostnameKind.Spec> {
  private static final String LABEL = "[A-Za-z0-9]([A-Za-z0-9-]*[A-Za-z0-9])?";
  private static final Pattern VALID =
      Pattern.compile("(?=.{1,64}$)" + LABEL + "(\\." + LABEL + ")*");

  @Doc("The machine's names. The resource's own name is not used.")
  public record Spec(
      @Doc("Stands in for whichever of the other three is left out.") Optional<String> hostname,
      @Doc("A free line of text, for people.") Optional<String> prettyHostname,
      @Doc("The name in /etc/hostname, which the machine boots with.")
          Optional<String> staticHostname,
      @Doc("The kernel's name now. It cannot differ from a static one.")
          Optional<String> transientHostname) {

    /** An empty field counts as left out, as in mgmt. */
    Map<HostnameType, String> names() {
      Map<HostnameType, String> names = new EnumMap<>(HostnameType.class);
      for (HostnameType name : HostnameType.values()) {
        own(name)
            .or(() -> hostname)
            .filter(it -> !it.isEmpty())
            .ifPresent(it -> names.put(name, it));
      }
      return names;
    }

    Optional<String> own(HostnameType name) {
      Optional<String> given =
          switch (name) {
            case PRETTY -> prettyHostname;
            case STATIC -> staticHostname;
            case TRANSIENT -> transientHostname;
          };
      return given.filter(it -> !it.isEmpty());
    }
  }

  @Override
  public void validate(Spec want, Objections objections) {
    if (want.names().isEmpty()) {
      objections.reject("hostname", "no name is given; add hostname, or one of the other three");
    }
    Set<String> invalid = new LinkedHashSet<>();
    want.names()
        .forEach((name, value) -> {
          String field = want.own(name).isPresent() ? fieldOf(name) : "hostname";
          if (name != HostnameType.PRETTY && !VALID.matcher(value).matches()) {
            invalid.add(field);
          } else if (name == HostnameType.PRETTY
              && value.chars().anyMatch(Character::isISOControl)) {
            objections.reject(field, "a pretty name must be one line of text");
          }
        });
    invalid.forEach(field ->
        objections.reject(
            field,
            "a host name has up to 64 letters, digits, hyphens and dots; put other text in pretty_hostname"));
  }

  @Override
  public Finding check(Spec want, Context context) throws Failure, InterruptedException {
    SystemdClient systemd = context.use(Bus.SYSTEM);
    Map<HostnameType, String> found = systemd.hostnames();
    if (staticNameOverrules(found, want.names())) {
      throw new Failure(
          "hostnamed ignores a transient name while there is a static one; give both the same");
    }
    return compare(found, want.names(), systemd);
  }

  @Override
  public Finding undo(Spec want, Past past, Context context) throws Failure, InterruptedException {
    PropertyHistory history = new PropertyHistory(past);
    SystemdClient systemd = context.use(Bus.SYSTEM);
    Map<HostnameType, String> found = systemd.hostnames();
    Map<HostnameType, String> original = new EnumMap<>(HostnameType.class);
    for (HostnameType type : HostnameType.values()) {
      if (!history.isEdited(fieldOf(type), found.getOrDefault(type, ""))) {
        history.prior(fieldOf(type)).ifPresent(prior -> original.put(type, prior));
      } else if (type != TRANSIENT) {
        // The transient name is lost at each boot, so a new one does not hold back the undo.
        return Finding.spared("the machine has been renamed since Tend named it");
      }
    }
    if (staticNameOverrules(found, original)) {
      original.remove(TRANSIENT);
    }
    return compare(found, original, systemd);
  }

  /** Whether a static name would keep the wanted transient one from being set. */
  private static boolean staticNameOverrules(
      Map<HostnameType, String> found, Map<HostnameType, String> wanted) {
    String fixed = wanted.getOrDefault(STATIC, found.getOrDefault(STATIC, ""));
    return !fixed.isEmpty() && !wanted.getOrDefault(TRANSIENT, fixed).equals(fixed);
  }

  private static Finding compare(
      Map<HostnameType, String> found, Map<HostnameType, String> wanted, SystemdClient systemd) {
    ChangeBuilder change = new ChangeBuilder().waitingForPackages();
    wanted.forEach((type, name) -> {
      String now = found.getOrDefault(type, "");
      change.compare(fieldOf(type), now, name, () -> set(type, name, systemd));
      if (type == STATIC && !now.equals(name)) {
        // The kernel's name follows the static one.
        change.remember(fieldOf(TRANSIENT), found.getOrDefault(TRANSIENT, ""), name);
      }
    });
    return change.finding();
  }

  private static void set(HostnameType type, String name, SystemdClient systemd)
      throws Failure, InterruptedException {
    systemd.setHostname(type, name);
    String now = systemd.hostnames().get(type);
    if (!name.equals(now)) {
      throw new Failure(
          "hostnamed left %s as \"%s\"; see journalctl -u systemd-hostnamed"
              .formatted(fieldOf(type), now));
    }
  }

  private static String fieldOf(HostnameType type) {
    return type.name().toLowerCase(Locale.ROOT) + "_hostname";
  }

  @Override
  public void watch(Spec want, Watches watches) throws IOException, InterruptedException {
    watches.add(watches.use(Bus.SYSTEM).watchHostnames(watches.signal()));
    // hostnamed runs only on demand, and sends no signal when another program edits its files.
    watches.path(Path.of("/etc/hostname"));
    watches.path(Path.of("/etc/machine-info"));
    if (want.names().containsKey(TRANSIENT)) {
      // Neither D-Bus nor inotify reports a call of sethostname(2).
      Path kernel = Path.of("/proc/sys/kernel/hostname");
      PollingWatch.add(
          watches, Duration.ofSeconds(1), () -> Bytes.copyOf(Files.readAllBytes(kernel)));
    }
  }

  @Override
  public List<Provider<?>> providers(Spec want) {
    return List.of(Bus.SYSTEM);
  }

  @Override
  public Uids uids(Spec want) {
    Uids uids = Uids.NONE.rechecked(Recheck.AFTER_ANY_CHANGE);
    for (HostnameType name : want.names().keySet()) {
      uids = uids.owns(new Uid("hostname", name.name().toLowerCase(Locale.ROOT)));
    }
    return uids;
  }
}
