package dev.tend.itests.architecture;

import static com.tngtech.archunit.base.DescribedPredicate.describe;
import static com.tngtech.archunit.base.DescribedPredicate.not;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.core.domain.properties.CanBeAnnotated.Predicates.annotatedWith;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.lang.ArchCondition;
import com.tngtech.archunit.lang.ArchRule;
import java.util.Set;
import java.util.stream.Stream;

/** Who may touch what. */
enum Rule {
  THE_API_NEEDS_ONLY_THE_JDK_AND_ANNOTATIONS,
  A_PLUGIN_SEES_NO_PART_OF_TEND_BUT_THE_API,
  PLUGINS_IMPLEMENT_NO_PROVIDER_TYPE_OF_THE_API,
  PLUGINS_DO_NOT_SEE_EACH_OTHER,
  NOTHING_ELSE_SEES_A_PLUGIN,
  THE_ENGINE_KNOWS_NO_FORMAT_STORE_OR_FRONT_END,
  ONLY_ONE_PACKAGE_OF_THE_ENGINE_KNOWS_OSGI,
  NO_LIBRARY_SHOWS_IN_AN_EXPORTED_SIGNATURE,
  PACKAGES_FORM_NO_CYCLE;

  private static final String API = "dev.tend.api..";

  /** A native library can be loaded only once, so the local World borrows the ledger's. */
  private static final String SQLITE = "dev.tend.ledger.sqlite";

  /** The cluster is one World in two bundles, and takes an operator's orders. */
  private static final String ETCD_CLIENT = "dev.tend.world.etcd.client";

  private static final String CLUSTER_ORDERS = "dev.tend.host.cluster";

  /** These stand on the API alone, like the plugins that share them. */
  private static final String PARTS = "dev.tend.kit..";

  private static final String SYSTEMD = "dev.tend.service.systemd..";
  private static final String PUPPET = "dev.tend.service.puppet..";
  private static final String TEMPLATE = "dev.tend.service.template..";

  private static final String ENGINE = "dev.tend.engine..";
  private static final DescribedPredicate<JavaClass> PLUGIN =
      resideInAnyPackage("dev.tend.resource..", "dev.tend.gapi..", "dev.tend.world..");

  /** The annotations are for tools; none of them is needed when Tend runs. */
  private static final DescribedPredicate<JavaClass> JDK_OR_ANNOTATION =
      resideInAnyPackage(
          "java..",
          "org.jspecify..",
          "org.osgi.annotation..",
          "org.osgi.service.component.annotations");

  ArchRule definition() {
    return switch (this) {
      case THE_API_NEEDS_ONLY_THE_JDK_AND_ANNOTATIONS ->
          classes()
              .that()
              .resideInAPackage(API)
              .should()
              .onlyDependOnClassesThat(JDK_OR_ANNOTATION.or(resideInAPackage(API)));
      case A_PLUGIN_SEES_NO_PART_OF_TEND_BUT_THE_API ->
          noClasses()
              .that(PLUGIN.or(resideInAnyPackage(PARTS, SYSTEMD, PUPPET, TEMPLATE)))
              .should()
              .dependOnClassesThat(
                  resideInAPackage("dev.tend..")
                      .and(
                          not(
                              PLUGIN.or(
                                  resideInAnyPackage(
                                      API,
                                      SQLITE,
                                      CLUSTER_ORDERS,
                                      PARTS,
                                      SYSTEMD,
                                      PUPPET,
                                      TEMPLATE)))));
      // A third party's plugin that did the same would be refused by the next minor release.
      case PLUGINS_IMPLEMENT_NO_PROVIDER_TYPE_OF_THE_API ->
          noClasses()
              .that(resideInAnyPackage("dev.tend.resource..", "dev.tend.gapi..", PARTS))
              .should()
              .implement(
                  resideInAPackage(API)
                      .and(annotatedWith("org.osgi.annotation.versioning.ProviderType")));
      case PLUGINS_DO_NOT_SEE_EACH_OTHER ->
          slices()
              .matching("dev.tend.[resource|gapi|world].(*)..")
              .should()
              .notDependOnEachOther()
              .ignoreDependency(
                  resideInAPackage("dev.tend.world.cluster.."), resideInAPackage(ETCD_CLIENT));
      case NOTHING_ELSE_SEES_A_PLUGIN ->
          noClasses().that(not(PLUGIN)).should().dependOnClassesThat(PLUGIN);
      case THE_ENGINE_KNOWS_NO_FORMAT_STORE_OR_FRONT_END ->
          classes()
              .that()
              .resideInAPackage(ENGINE)
              .should()
              .onlyDependOnClassesThat(
                  JDK_OR_ANNOTATION.or(
                      resideInAnyPackage(
                          API,
                          ENGINE,
                          "org.jgrapht..",
                          "org.osgi..",
                          "javax.crypto..",
                          "jdk.management")));
      case ONLY_ONE_PACKAGE_OF_THE_ENGINE_KNOWS_OSGI ->
          noClasses()
              .that()
              .resideInAPackage(ENGINE)
              .and()
              .resideOutsideOfPackage("dev.tend.engine.osgi")
              .should()
              .dependOnClassesThat(
                  resideInAnyPackage("org.osgi..", "dev.tend.engine.osgi")
                      .and(not(resideInAPackage("org.osgi.annotation.."))));
      case NO_LIBRARY_SHOWS_IN_AN_EXPORTED_SIGNATURE ->
          classes()
              .that(describe("are exported", Rule::isExported))
              .should(
                  ArchCondition.from(
                      describe("show only the JDK and exported types", Rule::showsNothingPrivate)));
      case PACKAGES_FORM_NO_CYCLE -> slices().matching("dev.tend.(**)").should().beFreeOfCycles();
    };
  }

  private static boolean isExported(JavaClass type) {
    return isVisible(type.getModifiers())
        && type.getPackage().isAnnotatedWith("org.osgi.annotation.bundle.Export");
  }

  private static boolean showsNothingPrivate(JavaClass type) {
    Stream<JavaClass> supertypes =
        Stream.concat(type.getSuperclass().stream(), type.getInterfaces().stream())
            .flatMap(supertype -> supertype.getAllInvolvedRawTypes().stream());
    Stream<JavaClass> ofMembers =
        type.getMembers().stream()
            .filter(member -> isVisible(member.getModifiers()))
            .flatMap(member -> member.getAllInvolvedRawTypes().stream());
    return Stream.concat(supertypes, ofMembers)
        .allMatch(
            shown -> shown.isPrimitive() || JDK_OR_ANNOTATION.test(shown) || isExported(shown));
  }

  private static boolean isVisible(Set<JavaModifier> modifiers) {
    return modifiers.contains(JavaModifier.PUBLIC) || modifiers.contains(JavaModifier.PROTECTED);
  }
}
