import dev.tend.api.gapi.Gapi;
import dev.tend.api.graph.*;
import dev.tend.api.kind.*;
import dev.tend.engine.*;
import dev.tend.engine.Observer;
import dev.tend.engine.embed.EmbeddedEngine;

public record Spec(@DefaultsToName Path path) {}

public static class FolderKind implements Resource<Spec> {
  public Finding check(Spec want, Context context) {
    if (Files.isDirectory(want.path())) return Finding.inOrder();
    Diff diff = Diff.of("folder", "missing", "there");
    return Finding.change(diff, () -> Files.createDirectories(want.path()));
  }

  public void watch(Spec want, Watches watches) throws IOException {
    watches.path(want.path());
  }
}

/** Keeps the folder DIR/kept until Enter is pressed. Usage: Embedded.java DIR */
void main(String[] args) throws Exception {
  Path home = Path.of(args[0]).toAbsolutePath();
  var kept = Declaration.of("folder", home.resolve("kept").toString(), Map.of());
  Gapi gapi = context -> { context.signal(); return () -> new Graph("demo", List.of(kept), List.of()); };
  try (var tend = EmbeddedEngine.builder().kind("folder", new FolderKind()).gapi("demo", gapi).build()) {
    var input = Input.of("demo");
    var settings = Settings.of(home.resolve("state"), Settings.Mode.REPAIR);
    Run run = tend.engine().prepare(input, settings, new Observer() {});
    var end = new FutureTask<>(run::execute);
    new Thread(end).start();
    IO.readln("healthy: " + run.control().awaitConverged().healthy() + "; press Enter to stop\n");
    run.stop();
    IO.println("stopped with " + end.get().resources().size() + " resource");
  }
}
