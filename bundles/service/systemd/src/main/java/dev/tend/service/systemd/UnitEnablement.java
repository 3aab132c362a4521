package dev.tend.service.systemd;

import static dev.tend.service.systemd.SystemdDaemon.SYSTEMD;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.tend.api.Failure;
import dev.tend.api.machine.Command;
import dev.tend.api.machine.Machine;
import dev.tend.kit.SystemTool;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;

/** Enables, disables and masks units. States are the words of {@code systemctl is-enabled}. */
public final class UnitEnablement {
  /** The state of a unit that has no file. */
  public static final String MISSING = "not-found";

  private static final SystemTool SYSTEMCTL =
      new SystemTool("systemctl", "install the package systemd");

  private static final Pattern INSTALLS =
      Pattern.compile("(?m)^\\h*(WantedBy|RequiredBy|UpheldBy)\\h*=\\h*\\S");

  private final Bus bus;
  private final BusChannel connection;
  private final UnitLoader units;
  private final Machine machine;

  UnitEnablement(Bus bus, BusChannel connection, UnitLoader units, Machine machine) {
    this.bus = bus;
    this.connection = connection;
    this.units = units;
    this.machine = machine;
  }

  /** The state of the unit's file, such as "enabled", "static" or {@link #MISSING}. */
  public String stateOf(UnitStatus unit) throws Failure, InterruptedException {
    // The unit's own property would be stale until the next reload.
    BusReply reply = connection.call(SYSTEMD.call("GetUnitFileState", unit.id().text()));
    if (reply.isNotFound()) {
      return MISSING;
    }
    String state = reply.requireSuccess(SYSTEMD).text();
    if (state.equals("generated") && isInitScript(unit)) {
      Command ask = SYSTEMCTL.command(List.of("is-enabled", "--", unit.id().text()));
      return machine.processes().run(ask).succeeded() ? "enabled" : "disabled";
    }
    // A link under another name is enough to make a disabled unit count as indirect.
    return state.equals("indirect") && canBeEnabled(unit) ? "disabled" : state;
  }

  private static boolean canBeEnabled(UnitStatus unit) {
    try {
      byte[] file = Files.readAllBytes(Path.of(unit.textProperty("FragmentPath")));
      return INSTALLS.matcher(new String(file, ISO_8859_1)).find();
    } catch (IOException _) {
      return false;
    }
  }

  /** Enables, disables or masks a unit, and fails unless it then has the wanted startup. */
  public void set(UnitName name, UnitStartup wanted) throws Failure, InterruptedException {
    restore(name, wanted.toString());
    String found = stateOf(units.find(name));
    if (!wanted.isMetBy(found)) {
      throw new Failure(
          "%s is still %s; look for links to it that systemctl does not manage"
              .formatted(name, found));
    }
  }

  /** Brings a unit as near as possible to a state that {@link #stateOf} gave. */
  public void restore(UnitName name, String wanted) throws Failure, InterruptedException {
    UnitStatus unit = units.find(name);
    String found = stateOf(unit);
    if (found.startsWith("masked") && !found.equals(wanted)) {
      unmask(name);
      unit = units.find(name);
      found = stateOf(unit);
    }
    List<String> files = List.of(unit.id().text());
    boolean enables = wanted.startsWith("enabled");
    if (found.equals(wanted)) {
      return;
    } else if (wanted.startsWith("masked")) {
      editLinks("MaskUnitFiles", files, wanted.endsWith("-runtime"), false);
    } else if (isInitScript(unit)) {
      // Only systemctl knows the distribution's tool for the links of SysV.
      List<String> words =
          List.of(enables ? "enable" : "disable", "--no-reload", "--", files.getFirst());
      units.editAndReload(() -> SYSTEMCTL.run(machine, words));
    } else if (enables && !found.equals("enabled")) {
      editLinks("EnableUnitFiles", files, wanted.endsWith("-runtime"), false);
    } else if (found.startsWith("enabled")) {
      disable(unit.id(), found.endsWith("-runtime"));
      if (enables) {
        editLinks("EnableUnitFiles", files, true, false);
      }
    }
  }

  /** systemd deletes every link to the unit, so one to a file in another folder is made again. */
  private void disable(UnitName name, boolean runtime) throws Failure, InterruptedException {
    Path own = bus.unitFolder().resolve(name.text());
    String target;
    try {
      target = Files.isSymbolicLink(own) ? own.toRealPath().toString() : "";
    } catch (IOException dangling) {
      target = "";
    }
    editLinks("DisableUnitFiles", List.of(name.text()), runtime);
    if (!target.isEmpty() && Files.notExists(own, LinkOption.NOFOLLOW_LINKS)) {
      editLinks("LinkUnitFiles", List.of(target), false, false);
    }
  }

  /** Unmasks a unit, which is then as enabled or disabled as it was before it was masked. */
  public void unmask(UnitName name) throws Failure, InterruptedException {
    UnitStatus unit = units.find(name);
    editLinks("UnmaskUnitFiles", List.of(unit.id().text()), stateOf(unit).endsWith("-runtime"));
  }

  private void editLinks(String method, Object... arguments) throws Failure, InterruptedException {
    units.editAndReload(
        () -> connection.call(SYSTEMD.call(method, arguments)).requireSuccess(SYSTEMD));
  }

  private static boolean isInitScript(UnitStatus unit) {
    return unit.textProperty("SourcePath").contains("/init.d/");
  }
}
