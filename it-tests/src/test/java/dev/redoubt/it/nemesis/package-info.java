/**
 * Random faults against a group of real processes, and the check that its clients saw one copy of
 * the data throughout. Each client has a thread; all else runs on the test's. Read {@code
 * NemesisIT} first.
 *
 * <p>Linearizability is checked for each key by itself. Since no value is written twice, none of
 * the checks has to search: each is exact and takes n log n steps, however many outcomes are
 * unknown. {@code LinearizabilityTest} holds them against a search of every order.
 */
@NullMarked
package dev.redoubt.it.nemesis;

import org.jspecify.annotations.NullMarked;
