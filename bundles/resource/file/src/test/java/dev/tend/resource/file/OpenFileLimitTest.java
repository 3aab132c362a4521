package dev.tend.resource.file;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class OpenFileLimitTest extends FileFixture {
  @ParameterizedTest(name = "{0}")
  @ValueSource(
      strings = {
        "writesManyFilesAtOnceWithFewDescriptors",
        "copiesASourceLargerThanItsMemory",
        "leavesMountsAlone"
      })
  void inASmallProcessWithItsOwnMounts(String scenario) throws Exception {
    String java = System.getProperty("java.home") + "/bin/java";
    assertThat(
            sh(
                "ulimit -n 256; unshare --map-root-user --mount '%s' -Xmx32m -XX:TieredStopAtLevel=1 --enable-native-access=ALL-UNNAMED -cp '%s' %s %s"
                    .formatted(
                        java,
                        System.getProperty("java.class.path"),
                        getClass().getName(),
                        scenario)))
        .endsWith("passed");
  }

  public static void main(String[] arguments) throws Exception {
    OpenFileLimitTest test = new OpenFileLimitTest();
    test.openFolder(Path.of(""));
    OpenFileLimitTest.class.getDeclaredMethod(arguments[0]).invoke(test);
    System.out.println("passed");
  }

  void writesManyFilesAtOnceWithFewDescriptors() throws Exception {
    List<Callable<Object>> jobs = new ArrayList<>();
    for (int i = 0; i < 500; i++) {
      Path source = write("source/" + i, "x");
      FileSpecBuilder fields =
          i % 100 == 0
              ? file(i + "/").source(at("source")).recurse()
              : file("f" + i).source(source);
      jobs.add(() -> apply(fields));
    }
    try (var threads = Executors.newVirtualThreadPerTaskExecutor()) {
      for (Future<Object> job : threads.invokeAll(jobs)) {
        job.get();
      }
    }
  }

  void copiesASourceLargerThanItsMemory() throws Exception {
    try (RandomAccessFile source = new RandomAccessFile(at("source").toFile(), "rw")) {
      source.seek(100 << 20);
      source.write(1);
    }
    apply(file("copy").source(at("source")));
    assertThat(Files.mismatch(at("source"), at("copy"))).isEqualTo(-1);
  }

  void leavesMountsAlone() throws Exception {
    write("data/f", "x");
    write("d/stray", "x");
    sh("mkdir d/mounted; mount --bind data d/mounted");
    assertThat(obstacle(file("d/").absent().recurse())).contains("mount point mounted");
    apply(file("d/").purge().recurse().force().mode("0700"));
    assertThat(tree("d")).containsExactly("mounted", "mounted/f");
    assertThat(mode("data/f")).isEqualTo("0644");
  }
}
