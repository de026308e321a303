from playwright.sync_api import expect

from testkit.first_study import finish_interview, first_run, launch_study, press

expect.set_options(timeout=20_000)


def test_from_an_empty_folder_to_a_first_finished_interview(chromium, tmp_path):
    with first_run(tmp_path) as link, chromium.new_context() as office, chromium.new_context() as phone:
        page, errors = office.new_page(), []
        page.on("console", lambda line: line.type == "error" and errors.append(line.text))
        launch_study(page, link)
        press(page, "Get people's links")
        (interview := phone.new_page()).goto(page.locator("tbody a.typed").first.inner_text())
        assert "Thank you very much" in finish_interview(interview)

        overview = page.url.removesuffix("links")
        for _ in range(100):
            page.goto(overview)
            if page.locator("#finished b").all_inner_texts() == ["1"]:
                break
            page.wait_for_timeout(200)
        # The practice interview is in neither count.
        expect(page.locator("#started b, #finished b")).to_have_text(["1", "1"])
        assert errors == []
