// This script is added to each page of nbgrader's formgrader, by formgrader.html. It uses that
// page's jQuery ($) and replaces methods of its classes, such as FormGrader and GradeUI.
// It is all one function, so that none of its names can clash with the page's own.
(function () {
  // Moves our notices from the end of the page to the notebook's top and to its comment boxes.
  function placeNotices() {
    $("#course-notice").prependTo("#notebook-container");
    for (const notice of document.querySelectorAll("[data-above]")) {
      document.getElementById(notice.dataset.above)?.before(notice);
    }
  }

  // Makes leaving the page save only a field that has been edited. nbgrader saves whichever field
  // has the focus, which would confirm a mark unasked. $.active counts the requests under way.
  function saveOnlyEditsOnLeaving() {
    let editedField = null;
    document.addEventListener("input", (event) => {
      editedField = event.target;
    });
    $(document).on("change", () => {
      editedField = null;
    });

    const originalSave = FormGrader.prototype.save;
    FormGrader.prototype.save = function (leavePage) {
      if (editedField === document.activeElement) {
        originalSave.call(this, leavePage);
      } else if ($.active) {
        $(document).one("ajaxStop", leavePage);
      } else {
        leavePage?.();
      }
    };
  }

  // Makes the links at the top of the page wait until it is known that a save went through.
  function delayLinksWhileSaving() {
    $(".navbar a[href]").on("click", (event) => {
      if (!$.active) return;
      event.preventDefault();
      $(document).one("ajaxStop", () => location.assign(event.currentTarget.href));
    });
  }

  // A refusal is a save that failed. It stays in view until it is dismissed, through reloads and
  // on other notebooks, so it is kept in sessionStorage.
  const REFUSALS_KEY = "course-refused";

  function storedRefusals() {
    return JSON.parse(sessionStorage.getItem(REFUSALS_KEY) ?? "[]");
  }

  // Returns the list item that says what was not saved, and why.
  function refusalElement({ cell, cause, entered, address }) {
    return $("<li>").append(
      $("<b>").text(`Not saved, in cell '${cell}'. `),
      $("<span>").text(`${cause} `),
      $("<a class='alert-link'>").attr("href", address).text("See it as it is now."),
      $("<pre dir='auto'>").text(entered),
    );
  }

  // Stores these refusals in place of any others, and shows them.
  function setRefusals(refusals) {
    sessionStorage.setItem(REFUSALS_KEY, JSON.stringify(refusals));
    $("#course-refused ul").empty().append(refusals.map(refusalElement));
    $("#course-refused").prop("hidden", refusals.length === 0);
  }

  // Tells the marker that what they entered in a cell was not saved, and stays on the page.
  function addRefusal(cell, cause, entered) {
    $(document).off("finished_saving ajaxStop"); // these handlers would leave the page
    const refusal = { cell, cause, entered, address: location.pathname };
    const asText = JSON.stringify(refusal);
    const others = storedRefusals().filter((other) => JSON.stringify(other) !== asText);
    setRefusals([refusal, ...others]); // the newest is first, as the box may be too small for all
  }

  function describeScore(score, extraCredit) {
    if (extraCredit) return `score ${score}, extra credit ${extraCredit}`;
    return `score ${score}`;
  }

  // Shows the refusals so far, and adds one whenever the server does not accept a save.
  function reportFailedSaves() {
    setRefusals(storedRefusals());
    $("#course-refused button").on("click", () => setRefusals([]));

    $(document).ajaxError((_, reply, request) => {
      if (request.type !== "PUT") return;
      $(".glyphicon-refresh").finish().hide(); // this icon says that the save is still under way
      let cause = "That did not go through.";
      if (reply.status === 409) cause = "It was marked or regraded elsewhere.";
      const row = JSON.parse(request.data); // a comment or a score
      const score = row.manual_score ?? "left empty";
      addRefusal(row.name, cause, row.manual_comment ?? describeScore(score, row.extra_credit));
    });
  }

  // Returns whether the text is empty, or is a number up to `most` with a decimal point or comma.
  function isValidScore(text, most) {
    const isNumberOrEmpty = /^(\d+[.,]?\d*|[.,]\d+|)$/.test(text);
    return isNumberOrEmpty && Number(text.replace(",", ".")) <= most;
  }

  // Makes the page refuse a score that is out of range, where nbgrader saves the nearest in range.
  function checkScoresBeforeSaving() {
    // A field for numbers would drop the comma of 0,5.
    $(".score, .extra-credit").attr({ type: "text", inputmode: "decimal" });

    const originalSave = GradeUI.prototype.save;
    GradeUI.prototype.save = function () {
      const score = this.$score.val().trim();
      const extraCredit = this.$extra_credit.val().trim();
      const points = this.model.get("max_score");

      let cause = null;
      if (!isValidScore(score, points)) {
        cause = `Give a score from 0 to ${points}.`;
      } else if (!isValidScore(extraCredit, Infinity)) {
        cause = "Give extra credit as a number of 0 or more.";
      }
      if (cause) {
        const entered = describeScore(score || "left empty", extraCredit);
        addRefusal(this.model.get("name"), cause, entered);
        // Leaving by a key sends the change twice. If the field showed the old score again at once,
        // the second time would confirm that.
        setTimeout(() => this.render());
        return;
      }

      this.$score.val(score.replace(",", "."));
      this.$extra_credit.val(extraCredit.replace(",", "."));
      return originalSave.call(this);
    };
  }

  // Makes the rows of a list of submissions show the `remark` that formgrader.py adds to each.
  function showRemarks(rowClass) {
    const originalRender = rowClass.prototype.render;
    rowClass.prototype.render = function () {
      originalRender.call(this);
      const remark = this.model.get("remark");
      if (!remark) return;
      if (remark.includes("no grade")) this.$score.empty(); // nbgrader would show a false 0
      this.$score.append($("<div class='small text-danger'>").text(remark));
    };
  }

  placeNotices();
  const showsNotebook = Boolean(window.FormGrader);
  if (showsNotebook) {
    $("textarea.comment").attr("dir", "auto"); // for comments that are written right to left
    saveOnlyEditsOnLeaving();
    delayLinksWhileSaving();
    reportFailedSaves();
    checkScoresBeforeSaving();
  }
  if (window.SubmissionUI) showRemarks(window.SubmissionUI);
  if (window.SubmittedNotebookUI) showRemarks(window.SubmittedNotebookUI);
})();
