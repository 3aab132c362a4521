package dev.tend.itests.plugins.systemd;

import dev.tend.api.kind.Context;
import dev.tend.api.kind.DefaultsToName;
import dev.tend.api.kind.Finding;
import dev.tend.api.kind.Kind;
import dev.tend.api.kind.Provider;
import dev.tend.api.kind.Resource;
import dev.tend.kit.ChangeBuilder;
import dev.tend.service.systemd.Bus;
import dev.tend.service.systemd.UnitName;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.osgi.service.component.annotations.Component;

/** Keeps the state of a unit in a file. */
@Component
@Kind("unit_state")
public final class UnitStateKind implements Resource<UnitStateKind.Spec> {
  public record Spec(@DefaultsToName Path path, UnitName unit) {}

  @Override
  public Finding check(Spec want, Context context) throws Exception {
    String state = context.use(Bus.SYSTEM).units().find(want.unit()).state();
    String found = Files.exists(want.path()) ? Files.readString(want.path()) : "";
    return new ChangeBuilder()
        .compare("state", found, state, () -> Files.writeString(want.path(), state))
        .finding();
  }

  @Override
  public List<Provider<?>> providers(Spec want) {
    return List.of(Bus.SYSTEM);
  }
}
