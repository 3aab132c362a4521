/**
 * JUnit contracts that a plugin's test implements: {@link dev.tend.testkit.DriftContract} or {@link
 * dev.tend.testkit.KindContract} for a kind, {@link dev.tend.testkit.UndoContract} for its undo,
 * and {@link dev.tend.testkit.GapiContract} for a GAPI. They run the plugin in the real engine,
 * through its exported packages alone.
 */
@NullMarked
package dev.tend.testkit;

import org.jspecify.annotations.NullMarked;
