package dev.tend.engine;

import dev.tend.api.kind.Confinable;
import dev.tend.api.kind.Context;
import dev.tend.api.kind.Finding;
import dev.tend.api.kind.Identity;
import dev.tend.api.kind.Output;
import dev.tend.api.kind.Resource;
import dev.tend.api.kind.Uid;
import dev.tend.api.kind.Uids;
import dev.tend.engine.bind.InstalledKind;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** A kind for graphs that are compiled or scheduled, but never really checked. */
public final class ThingKind implements Resource<ThingKind.Fields>, Confinable<ThingKind.Fields> {
  static final InstalledKind<Fields> INSTALLED = new InstalledKind<>("thing", new ThingKind());

  public record Fields(
      @Identity Optional<Path> path, Optional<Path> edits, Optional<String> text, boolean absent) {}

  @Override
  public Finding check(Fields want, Context context) {
    throw new AssertionError("the test should answer for this check");
  }

  @Override
  public Uids uids(Fields want) {
    Uids owned = want.path().map(Uids::ownsPath).orElse(Uids.NONE);
    Uids all = want.edits().map(path -> owned.touches(Uid.path(path))).orElse(owned);
    return want.absent() ? all.absent() : all;
  }

  @Override
  public Set<String> privileges(Fields want, Set<String> given) {
    return given.contains("edits") ? Set.of("edits") : Set.of();
  }

  @Override
  public List<Output> outputs() {
    return List.of(new Output("result", "What it made.", Output.Storage.KEPT));
  }
}
