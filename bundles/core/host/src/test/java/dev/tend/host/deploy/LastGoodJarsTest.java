package dev.tend.host.deploy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tend.api.Log;
import dev.tend.host.Stubs;
import dev.tend.linux.LinuxMachine;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LastGoodJarsTest {
  @AutoClose private final LinuxMachine machine = new LinuxMachine();
  private final List<Object> warnings = new ArrayList<>();
  private final Log log =
      Stubs.of(Log.class, Map.of("warn", (Stubs.Answer) arguments -> warnings.add(arguments[0])));
  @TempDir Path prefix;
  @TempDir Path cache;
  private CachedJar jar;

  @BeforeEach
  void saveAJar() throws Exception {
    jar = CachedJar.copyOf(TestJars.bundle(prefix.resolve("a.jar"), "a"), cache);
    of("/deploy").save(Map.of("a.jar", jar));
  }

  private LastGoodJars of(String deployFolder) {
    return new LastGoodJars(prefix, Path.of(deployFolder), machine);
  }

  private Map<String, CachedJar> load(String deployFolder) throws InterruptedException {
    return of(deployFolder).load(cache, new OwnershipCheck(machine), log);
  }

  @Test
  void theNextStartFindsTheJarsOfItsOwnDeployFolder() throws InterruptedException {
    assertThat(load("/deploy")).isEqualTo(Map.of("a.jar", jar));
    assertThat(load("/other")).isEmpty();
  }

  @Test
  void aJarThatIsNoLongerSavedIsDeleted() throws Exception {
    of("/deploy").save(Map.of("b.jar", jar));

    assertThat(load("/deploy")).containsOnlyKeys("b.jar");
  }

  @Test
  void aCopyThatOthersCanWriteIsNotUsed() throws Exception {
    try (var folders = Files.list(prefix.resolve(LastGoodJars.FOLDER))) {
      TestJars.chmod(folders.findFirst().orElseThrow().resolve("a.jar"), 0602);
    }

    assertThat(load("/deploy")).isEmpty();
    assertThat(warnings)
        .singleElement()
        .asString()
        .startsWith("the kept copy of a.jar is not used");
  }
}
