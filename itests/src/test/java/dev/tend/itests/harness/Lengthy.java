package dev.tend.itests.harness;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.Tag;

/** A scenario for which CI has no time. {@code ./test --all} runs it too. */
@Tag("lengthy")
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
public @interface Lengthy {}
