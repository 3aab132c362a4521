package dev.tend.itests.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tend.api.Bytes;
import dev.tend.api.Failure;
import dev.tend.api.gapi.GapiContext;
import dev.tend.api.gapi.GraphSource;
import dev.tend.api.graph.Declaration;
import dev.tend.api.graph.Graph;
import dev.tend.api.graph.InvalidGraphException;
import dev.tend.api.graph.ResourceId;
import dev.tend.api.graph.Value;
import dev.tend.engine.Engine;
import dev.tend.engine.Input;
import dev.tend.engine.Observer;
import dev.tend.engine.embed.EmbeddedEngine;
import dev.tend.engine.plan.SavedPlan;
import dev.tend.engine.world.ExportedResource;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * Reads bytes as the sort of input that {@code tend.input} names. Each must end in a graph or in a
 * clear error. A graph can run commands as it loads, so this is only for a test host.
 */
public final class InputFuzzTarget {
  private static final Pattern UNCLEAR =
      Pattern.compile("a fault in|\\bjava\\.(lang|util|io|nio)\\.[A-Z]\\w+(Exception|Error)");
  private static final String SORT = System.getProperty("tend.input");
  private static final Path FILE =
      Path.of("/tmp/input." + (SORT.equals("catalog") ? "json" : SORT));
  private static final Observer DEAF = new Observer() {};
  private static final Engine ENGINE =
      EmbeddedEngine.builder()
          .fromClassPath()
          .gapi("export", InputFuzzTarget::open)
          .build()
          .engine();
  private static Declaration export;

  private InputFuzzTarget() {}

  private static GraphSource open(GapiContext context) {
    context.signal();
    return () -> new Graph("export", List.of(export), List.of());
  }

  public static void fuzzerTestOneInput(byte[] bytes) throws Throwable {
    if (!Files.exists(Path.of("/etc/tend-test-host"))) {
      throw new IllegalStateException("this is no test host");
    }
    Files.write(FILE, bytes);
    try {
      switch (SORT) {
        case "yaml", "json" -> compile("yaml", FILE);
        case "j2" -> compile("yaml", Path.of("/tmp/template.yaml"));
        case "catalog" -> compile("puppet", FILE);
        case "plan" -> SavedPlan.read(readPlan());
        case "export" -> {
          export = readExport(Bytes.copyOf(bytes));
          compile("export", FILE);
        }
        default -> throw new IllegalArgumentException(SORT);
      }
    } catch (InvalidGraphException | Failure refusal) {
      // An error may quote the input.
      if (UNCLEAR.matcher(refusal.getMessage()).find()
          && !UNCLEAR.matcher(new String(bytes, UTF_8)).find()) {
        throw new AssertionError(refusal.getMessage());
      }
    }
  }

  private static void compile(String gapi, Path file)
      throws InvalidGraphException, InterruptedException {
    var _ =
        ENGINE
            .compile(new Input(Optional.of(gapi), List.of(file.toString()), Optional.empty()), DEAF)
            .dot();
  }

  /** The readers of plans and exports are private to their bundles. */
  private static Value.Mapping readPlan() throws Throwable {
    Method method =
        Class.forName("dev.tend.cli.command.PlanFile").getDeclaredMethod("read", Path.class);
    method.setAccessible(true);
    try {
      return (Value.Mapping) method.invoke(null, FILE);
    } catch (InvocationTargetException e) {
      throw e.getCause();
    }
  }

  private static Declaration readExport(Bytes json) throws ReflectiveOperationException, Failure {
    Constructor<?> stored =
        Class.forName("dev.tend.worldlink.StoredExport").getDeclaredConstructors()[0];
    stored.setAccessible(true);
    return ((ExportedResource)
            stored.newInstance(
                new ExportedResource.Source("other", new ResourceId("file", "/a")), json))
        .read();
  }
}
