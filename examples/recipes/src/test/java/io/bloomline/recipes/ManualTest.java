package io.bloomline.recipes;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class ManualTest {
    private static final List<String> SHOWN_ELSEWHERE = List.of("QuickStart", "MoveFromGuava");

    static List<Path> pages() throws IOException {
        try (Stream<Path> top = Files.list(Snippets.CHECKOUT);
                Stream<Path> docs = Files.walk(Snippets.CHECKOUT.resolve("docs"))) {
            return Stream.concat(top, docs)
                    .filter(page -> page.toString().endsWith(".md"))
                    .toList();
        }
    }

    @ParameterizedTest
    @MethodSource("pages")
    void everyMarkedSnippetIsItsSource(Path page) throws IOException {
        requireNoDrift(page.getFileName().toString(), Files.readString(page));
    }

    @Test
    void aChangedOrMissingSnippetIsNoticed() throws IOException {
        String marker = "<!-- recipe: QuickStart -->\n";
        String faithful = marker + "```java\n" + Snippets.of("QuickStart") + "\n```\n";
        requireNoDrift("faithful", faithful);

        for (String drifted : List.of(faithful.replace("0.001", "0.01"), marker + "No code follows.\n")) {
            assertThatThrownBy(() -> requireNoDrift("drifted", drifted))
                    .isInstanceOf(AssertionError.class)
                    .hasMessageContaining("QuickStart.java");
        }
    }

    @Test
    void theRecipesPageShowsEveryRecipe() throws IOException {
        List<String> recipes;
        try (Stream<Path> sources = Files.list(Snippets.SOURCES)) {
            recipes = sources.map(source -> source.getFileName().toString().replace(".java", ""))
                    .filter(name -> !SHOWN_ELSEWHERE.contains(name))
                    .toList();
        }

        assertThat(Snippets.quotedIn(Files.readString(Snippets.CHECKOUT.resolve("docs/recipes.md"))))
                .extracting(Snippets.Quote::recipe)
                .containsExactlyInAnyOrderElementsOf(recipes);
    }

    private static void requireNoDrift(String page, String markdown) throws IOException {
        for (Snippets.Quote quote : Snippets.quotedIn(markdown)) {
            assertThat(quote.code())
                    .as("%s, against the snippet in %s.java", page, quote.recipe())
                    .isEqualTo(Snippets.of(quote.recipe()));
        }
    }
}
