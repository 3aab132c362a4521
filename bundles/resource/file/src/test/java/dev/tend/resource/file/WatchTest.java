package dev.tend.resource.file;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.tend.api.Signal;
import dev.tend.api.kind.Watches;
import dev.tend.api.machine.PathWatches;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;

class WatchTest extends FileFixture {
  private void assertWakes(FileSpecBuilder fields, String script) throws Exception {
    AtomicBoolean woken = new AtomicBoolean();
    ClassLoader loader = Watches.class.getClassLoader();
    Signal signal =
        (Signal)
            Proxy.newProxyInstance(
                loader,
                new Class<?>[] {Signal.class},
                (_, method, _) -> {
                  assertThat(method.getName()).isIn("writing", "changed");
                  woken.compareAndSet(false, method.getName().equals("changed"));
                  return null;
                });
    Watches watches =
        (Watches)
            Proxy.newProxyInstance(
                loader,
                new Class<?>[] {Watches.class},
                (_, _, arguments) ->
                    machine
                        .pathWatches()
                        .watch((Path) arguments[0], (PathWatches.Scope) arguments[1], signal));
    kind.watch(fields.spec(), watches);
    sh(script);
    await().untilTrue(woken);
  }

  @Test
  void wakesWhenTheFileOrItsSourceIsWritten() throws Exception {
    FileSpecBuilder copy = file("copy").source(write("source", "x"));
    assertWakes(copy, "echo spoiled >copy");
    assertWakes(copy, "echo new >source");
  }

  @Test
  void wakesDeepInASourceThatIsALink() throws Exception {
    write("release/sub/f", "x");
    FileSpecBuilder mirror = file("copy/").source(link("current", "release")).recurse();
    assertWakes(mirror, "echo new >release/sub/f");
    assertWakes(mirror, "ln -sfn other current");
  }

  @Test
  void wakesWhenSomethingStraysIntoAFolder() throws Exception {
    mkdir("d/sub");
    assertWakes(file("d/").purge(), "touch d/stray");
    assertWakes(file("d/").purge().recurse(), "touch d/sub/stray");
  }
}
