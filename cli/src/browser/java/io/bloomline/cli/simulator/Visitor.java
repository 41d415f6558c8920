package io.bloomline.cli.simulator;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;
import org.openqa.selenium.OutputType;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.WindowType;
import org.openqa.selenium.bidi.browsingcontext.BrowsingContext;
import org.openqa.selenium.bidi.module.LogInspector;
import org.openqa.selenium.remote.RemoteWebDriver;

/** Does in one browser what a person would, and waits after each act until the page has finished. */
final class Visitor implements AutoCloseable {
    /** Generous, for a loaded machine. No test waits this long unless it fails. */
    private static final Duration PATIENCE = Duration.ofMinutes(2);

    private final Browser browser;
    private final RemoteWebDriver driver;
    private final List<String> scriptErrors = new CopyOnWriteArrayList<>();

    Visitor(Browser browser) {
        this.browser = browser;
        driver = browser.start();
        driver.manage().timeouts().implicitlyWait(PATIENCE).scriptTimeout(PATIENCE);
        new LogInspector(driver).onJavaScriptException(entry -> scriptErrors.add(entry.getText()));
    }

    @Override
    public void close() {
        driver.quit();
    }

    /** Returns the errors that no script caught since the last call. */
    List<String> takeScriptErrors() {
        List<String> errors = List.copyOf(scriptErrors);
        scriptErrors.clear();
        return errors;
    }

    void open(URI page) {
        driver.get(page.toString());
        awaitIdle();
    }

    void reload() {
        driver.navigate().refresh();
        awaitIdle();
    }

    void inAnotherTab(Runnable acts) {
        String first = driver.getWindowHandle();
        driver.switchTo().newWindow(WindowType.TAB);
        try {
            acts.run();
        } finally {
            driver.close();
            driver.switchTo().window(first);
        }
    }

    /** Sets the size of the page's view. A window would not go as narrow as a phone. */
    void resize(int width, int height) {
        new BrowsingContext(driver, driver.getWindowHandle()).setViewport(width, height);
    }

    void click(String selector) {
        find(selector).click();
        awaitIdle();
    }

    /** Types over the text of a field. */
    void type(String selector, String text) {
        WebElement field = find(selector);
        script("arguments[0].focus(); arguments[0].select()", field);
        field.sendKeys(Keys.BACK_SPACE, text);
    }

    void enter(String selector, String text) {
        type(selector, text + Keys.ENTER);
        awaitIdle();
    }

    void ask(String button, String key) {
        type("#key", key);
        click(button);
    }

    void chooseLayout(Shape.Family layout) {
        click("label:has([value=" + layout + "])");
    }

    void choose(String list, int value) {
        driver.findElement(By.xpath("//select[@name='" + list + "']/option[.='" + value + "']"))
                .click();
        awaitIdle();
    }

    void chooseClassic(int bits, int hashes) {
        chooseLayout(Shape.Family.CLASSIC);
        enter("[name=bits]", Integer.toString(bits));
        choose("hashes", hashes);
    }

    String value(String field) {
        return (String) script("return document.getElementById('shape').elements[arguments[0]].value", field);
    }

    /** The text of the one element shown that matches, or "" if none is shown. */
    String text(String selector) {
        return String.join("|", texts(selector));
    }

    List<String> texts(String selector) {
        String script = """
                return [...document.querySelectorAll(arguments[0])]
                    .filter((node) => node.checkVisibility()).map((node) => node.innerText);
                """;
        return ((List<?>) script(script, selector))
                .stream().map(String.class::cast).toList();
    }

    /** Where each match lies in the view. */
    List<Box> boxes(String selector) {
        List<Double> edges = numbers("""
                return [...document.querySelectorAll(arguments[0])].map((node) => node.getBoundingClientRect())
                    .flatMap((box) => [box.left, box.top, box.right, box.bottom]);
                """, selector);
        return Box.allIn(edges);
    }

    List<Double> numbers(String script, Object... arguments) {
        return ((List<?>) script(script, arguments))
                .stream().map(number -> ((Number) number).doubleValue()).toList();
    }

    Object script(String script, Object... arguments) {
        return driver.executeScript(script, arguments);
    }

    void saveScreenshot(String name) throws IOException {
        Path folder = Files.createDirectories(Path.of("target", "screenshots", browser.name()));
        Files.write(folder.resolve(name + ".png"), driver.getScreenshotAs(OutputType.BYTES));
    }

    private void awaitIdle() {
        find("body[aria-busy=false]");
    }

    private WebElement find(String selector) {
        return driver.findElement(By.cssSelector(selector));
    }
}
