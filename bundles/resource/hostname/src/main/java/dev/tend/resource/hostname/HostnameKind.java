package dev.tend.resource.hostname;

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
import dev.tend.kit.PollingWatch;
import dev.tend.service.systemd.Bus;
import dev.tend.service.systemd.Steps;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.EnumMap;
import java.util.HashSet;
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

  /** The fields. */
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
          String field = want.own(name).isPresent() ? name.field() : "hostname";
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
    CurrentHostnames found = CurrentHostnames.read(context.use(Bus.SYSTEM));
    Map<HostnameType, String> wanted = want.names();
    if (found.overrules(wanted)) {
      throw new Failure(
          "hostnamed ignores a transient name while there is a static one; give both the same");
    }
    return found.changeTo(wanted);
  }

  @Override
  public Finding undo(Spec want, Past past, Context context) throws Failure, InterruptedException {
    CurrentHostnames found = CurrentHostnames.read(context.use(Bus.SYSTEM));
    Map<HostnameType, String> wanted = new EnumMap<>(HostnameType.class);
    Set<HostnameType> edited = new HashSet<>();
    for (HostnameType name : HostnameType.values()) {
      String now = found.get(name);
      Steps.recall(past.prior(), name.field())
          .ifPresent(prior -> {
            if (now.equals(prior)
                || Steps.recall(past.left(), name.field()).orElse(now).equals(now)) {
              wanted.put(name, prior);
            } else {
              edited.add(name);
            }
          });
    }
    if (found.overrules(wanted)) {
      wanted.remove(HostnameType.TRANSIENT);
    }
    // The kernel's name is lost at each boot, so a new one is nothing to keep.
    edited.remove(HostnameType.TRANSIENT);
    return edited.isEmpty()
        ? found.changeTo(wanted)
        : Finding.spared("the machine has been renamed since Tend named it");
  }

  @Override
  public void watch(Spec want, Watches watches) throws IOException, InterruptedException {
    watches.add(watches.use(Bus.SYSTEM).watchHostnames(watches.signal()));
    // hostnamed is mostly not running, and never tells of what was changed behind its back.
    watches.path(Path.of("/etc/hostname"));
    watches.path(Path.of("/etc/machine-info"));
    if (want.names().containsKey(HostnameType.TRANSIENT)) {
      // Neither D-Bus nor inotify tells of sethostname(2).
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
