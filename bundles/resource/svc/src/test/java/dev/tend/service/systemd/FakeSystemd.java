package dev.tend.service.systemd;

import dev.tend.api.machine.Machine;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/**
 * Answers the real client's calls as a systemd with one unit would. It is in the client's package,
 * since only that package can give the client another channel than D-Bus.
 */
public final class FakeSystemd implements BusChannel {
  public static final UnitName UNIT = new UnitName("tend-fake-unit.service");

  /** The methods that were called and change something, in order. */
  public final List<String> changes = new ArrayList<>();

  public String activeState = "inactive";
  public String fileState = "disabled";
  public String jobResult = "done";
  public boolean canReload;
  public boolean needsReload;

  private final SignalDispatcher signals = new SignalDispatcher();

  public SystemdClient client(Machine machine) {
    return new SystemdClient(Bus.SYSTEM, machine, this, signals);
  }

  @Override
  public BusReply call(BusCall call, Consumer<BusReply> first) {
    return switch (call.method()) {
      case "GetAll" -> reply(properties());
      case "GetUnitFileState" ->
          fileState.equals("not-found")
              ? new BusReply("FileNotFound", List.of())
              : reply(fileState);
      case "ResetFailedUnit" -> reply("");
      default -> change(call.method(), first);
    };
  }

  private BusReply change(String method, Consumer<BusReply> first) {
    changes.add(method);
    switch (method) {
      case "StartUnit", "RestartUnit", "ReloadUnit" ->
          activeState = jobResult.equals("done") ? "active" : "failed";
      case "StopUnit" -> activeState = "inactive";
      case "EnableUnitFiles" -> fileState = "enabled";
      case "DisableUnitFiles", "UnmaskUnitFiles" -> fileState = "disabled";
      case "MaskUnitFiles" -> fileState = "masked";
      case "Reload" -> needsReload = false;
      default -> throw new AssertionError("unexpected call of " + method);
    }
    BusReply reply = reply("/job/1");
    first.accept(reply);
    if (method.endsWith("Unit")) {
      signals.onSignal("/", "JobRemoved", List.of(1L, "/job/1", UNIT.text(), jobResult));
    }
    return reply;
  }

  private Map<String, ?> properties() {
    return Map.of(
        "Id",
        UNIT.text(),
        "LoadState",
        fileState.equals("masked") || fileState.equals("not-found") ? fileState : "loaded",
        "ActiveState",
        activeState,
        "Job",
        List.of(0L, "/"),
        "CanReload",
        canReload,
        "NeedDaemonReload",
        needsReload);
  }

  private static BusReply reply(Object value) {
    return new BusReply("", List.of(value));
  }
}
