package dev.redoubt.server;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
  private static final JavaClasses SERVER =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackages("dev.redoubt.server");

  @Test
  void storageAndLuaKnowNothingOfRespCommandsOrNetty() {
    String[] inner = {"..server.storage..", "..server.lua.."};
    classes()
        .that()
        .resideInAnyPackage(inner)
        .should()
        .onlyDependOnClassesThat()
        .resideInAnyPackage(
            inner[0], inner[1], "dev.redoubt.bytes", "java..", "org.jspecify..", "com.google..")
        .check(SERVER);
  }

  @Test
  void storageKeepsItsTablesToItself() {
    noClasses()
        .that()
        .resideOutsideOfPackage("..server.storage..")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("..storage.table", "..storage.tree")
        .check(SERVER);
  }

  @Test
  void packagesDependInOneDirection() {
    slices().matching("dev.redoubt.server.(*)..").should().beFreeOfCycles().check(SERVER);
  }
}
