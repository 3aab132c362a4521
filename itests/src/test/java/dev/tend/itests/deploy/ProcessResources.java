package dev.tend.itests.deploy;

import dev.tend.itests.harness.TendProcess;
import dev.tend.itests.harness.TestSite;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** Counts what a running Tend holds, from outside, after a full collection. */
public final class ProcessResources {
  private static final Pattern HISTOGRAM_ROW =
      Pattern.compile("(?m)^ *\\d+: +(?<count>\\d+) +(?<bytes>\\d+) +(?<type>\\S+)");

  /** The JVM grows and shrinks these pools by itself. */
  private static final Pattern POOLED =
      Pattern.compile("ForkJoinPool.*|VirtualThread-.*|C\\d Compiler.*|Timer-.*");

  private static final Map<String, String> CLASSES =
      Map.of(
          "class loaders", "org.apache.felix.framework.BundleWiringImpl$BundleClassLoader",
          "bundles", "org.apache.felix.framework.BundleImpl",
          "bundle revisions", "org.apache.felix.framework.BundleRevisionImpl",
          "services", "org.apache.felix.framework.ServiceRegistrationImpl",
          "components", "org.apache.felix.scr.impl.metadata.ComponentMetadata",
          "resource watches", "dev.tend.engine.execute.OpenWatch",
          "open GAPIs", "dev.tend.engine.load.OpenGapi");

  private ProcessResources() {}

  public static Map<String, Long> of(TendProcess tend, TestSite site) throws IOException {
    Map<String, Long> counts = new TreeMap<>();
    String histogram = histogramOf(tend, site);
    CLASSES.forEach((what, type) -> counts.put(what, instancesOf(type, histogram)));

    String process = "/proc/" + tend.pid();
    // A thread or a descriptor may go while they are listed.
    List<String> descriptors = site.shell("readlink " + process + "/fd/* || true").lines().toList();
    counts.put("descriptors", (long) descriptors.size());
    counts.put(
        "threads",
        site.shell("cat " + process + "/task/*/comm 2>/dev/null || true")
            .lines()
            .filter(POOLED.asMatchPredicate().negate())
            .count());
    counts.put(
        "inotify watches",
        site.shell("cat " + process + "/fdinfo/* 2>/dev/null || true")
            .lines()
            .filter(line -> line.startsWith("inotify wd:"))
            .count());
    counts.put(
        "cached files",
        site.shell("find " + cacheAmong(descriptors) + " prefix/plugins -type f || true")
            .lines()
            .count());
    return counts;
  }

  /** Without the fillers that the collector leaves where it does not trouble to compact. */
  public static long liveBytes(TendProcess tend, TestSite site) throws IOException {
    return HISTOGRAM_ROW
        .matcher(histogramOf(tend, site))
        .results()
        .filter(row -> !row.group("type").contains("jdk.internal.vm.Filler"))
        .mapToLong(row -> Long.parseLong(row.group("bytes")))
        .sum();
  }

  private static String histogramOf(TendProcess tend, TestSite site) throws IOException {
    Path jcmd = Path.of(System.getProperty("java.home"), "bin/jcmd");
    return site.shell(jcmd + " " + tend.pid() + " GC.class_histogram");
  }

  private static long instancesOf(String type, String histogram) {
    return HISTOGRAM_ROW
        .matcher(histogram)
        .results()
        .filter(row -> row.group("type").equals(type))
        .mapToLong(row -> Long.parseLong(row.group("count")))
        .findFirst()
        .orElseThrow(() -> new AssertionError("the heap holds no " + type));
  }

  /** Felix keeps its copy of each deployed jar open. */
  private static String cacheAmong(List<String> descriptors) {
    return descriptors.stream()
        .filter(file -> file.endsWith("/bundle.jar"))
        .findFirst()
        .orElseThrow()
        .replaceFirst("/bundle\\d+/.*", "");
  }
}
