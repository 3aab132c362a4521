package dev.tend.itests.architecture;

import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import dev.tend.itests.harness.ProjectPaths;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Tend keeps each rule, and each rule catches code that breaks it. */
class ArchitectureTest {
  private static JavaClasses tend;

  @BeforeAll
  static void readEveryModule() throws IOException {
    List<Path> folders = new ArrayList<>();
    for (String top : List.of("bundles", "distribution/launcher")) {
      try (Stream<Path> tree = Files.walk(ProjectPaths.ROOT.resolve(top), 4)) {
        tree.filter(path -> path.endsWith("target/classes"))
            .map(path -> path.resolve("dev"))
            .forEach(folders::add);
      }
    }
    tend = new ClassFileImporter().importPaths(folders);
  }

  @Test
  void everyLayerIsLookedAt() {
    assertThat(tend.stream().map(JavaClass::getPackageName))
        .contains(
            "dev.tend.api",
            "dev.tend.engine.osgi",
            "dev.tend.gapi.yaml",
            "dev.tend.resource.file",
            "dev.tend.launcher");
  }

  @ParameterizedTest
  @EnumSource
  void tendKeepsTheRule(ArchitectureRule rule) {
    rule.definition().check(tend);
  }

  @ParameterizedTest
  @EnumSource
  void theRuleCatchesAnOffender(ArchitectureRule rule, @TempDir Path folder) throws IOException {
    Offence offence = offenceAgainst(rule);
    String back = "";
    if (rule == ArchitectureRule.PACKAGES_FORM_NO_CYCLE
        || rule == ArchitectureRule.EACH_FIELD_IN_THE_ENGINE_HAS_ONE_WRITER) {
      back = "void write(%s.User user) { user.used = null; }".formatted(offence.user());
    }
    compile(
        folder,
        "Export",
        "package org.osgi.annotation.bundle; public @interface Export {}",
        "package-info",
        "@org.osgi.annotation.bundle.Export package " + offence.user() + ";",
        "ProviderType",
        "package org.osgi.annotation.versioning; public @interface ProviderType {}",
        "Provided",
        "package %s; @org.osgi.annotation.versioning.ProviderType public interface Provided {}"
            .formatted(offence.used()),
        "User",
        """
        package %1$s;
        public class User implements %2$s.Provided {
          public java.util.List<%2$s.Used> used;
          void write(Thread thread) { used = null; }
        }
        """
            .formatted(offence.user(), offence.used()),
        "Used",
        "package %s; public class Used { %s }".formatted(offence.used(), back));

    JavaClasses offenders = new ClassFileImporter().importPath(folder);

    assertThat(rule.definition().evaluate(offenders).getFailureReport().getDetails())
        .anyMatch(detail -> detail.contains(offence.user() + ".User"));
  }

  /** A package that uses another. */
  private record Offence(String user, String used) {}

  private static Offence offenceAgainst(ArchitectureRule rule) {
    return switch (rule) {
      case THE_API_NEEDS_ONLY_THE_JDK_AND_ANNOTATIONS ->
          new Offence("dev.tend.api.kind", "org.library");
      case A_PLUGIN_SEES_ONLY_THE_API_THE_KIT_AND_PUBLISHED_SERVICES ->
          new Offence("dev.tend.resource.file", "dev.tend.linux.disk");
      case PLUGINS_IMPLEMENT_NO_PROVIDER_TYPE_OF_THE_API ->
          new Offence("dev.tend.resource.file", "dev.tend.api.kind");
      case PLUGINS_DO_NOT_SEE_EACH_OTHER ->
          new Offence("dev.tend.gapi.yaml", "dev.tend.resource.exec");
      case NOTHING_ELSE_SEES_A_PLUGIN -> new Offence("dev.tend.cli", "dev.tend.resource.file");
      case THE_ENGINE_KNOWS_NO_FORMAT_STORE_OR_FRONT_END ->
          new Offence("dev.tend.engine.load", "org.yaml.snakeyaml");
      case ONLY_ONE_PACKAGE_OF_THE_ENGINE_KNOWS_OSGI ->
          new Offence("dev.tend.engine.load", "org.osgi.framework");
      case IMPORTS_POINT_DOWN_THE_LAYERS_OF_A_RUN ->
          new Offence("dev.tend.engine.record", "dev.tend.engine.load");
      case THE_SCHEDULER_HAS_NO_THREADS_AND_NO_IO, EACH_FIELD_IN_THE_ENGINE_HAS_ONE_WRITER ->
          new Offence("dev.tend.engine.schedule", "dev.tend.engine.compile");
      case NOTHING_DEPENDS_ON_THE_COMMAND_LINE -> new Offence("dev.tend.shell", "dev.tend.cli");
      case ONLY_THE_KIT_USES_JACKSON -> new Offence("dev.tend.cli", "com.fasterxml.jackson.core");
      case NO_LIBRARY_SHOWS_IN_AN_EXPORTED_SIGNATURE ->
          new Offence("dev.tend.engine", "org.jgrapht");
      case PACKAGES_FORM_NO_CYCLE -> new Offence("dev.tend.cli", "dev.tend.cli.report");
    };
  }

  private static void compile(Path folder, String... namesAndSources) throws IOException {
    List<String> arguments = new ArrayList<>(List.of("-proc:none", "-d", folder.toString()));
    for (int i = 0; i < namesAndSources.length; i += 2) {
      Path source = folder.resolve(namesAndSources[i] + ".java");
      arguments.add(Files.writeString(source, namesAndSources[i + 1]).toString());
    }
    assertThat(
            ToolProvider.getSystemJavaCompiler()
                .run(null, null, null, arguments.toArray(String[]::new)))
        .isZero();
  }
}
