import pickle

import numpy as np
import pytest
from PIL import Image
from sklearn.base import clone
from sklearn.datasets import load_breast_cancer, load_digits, load_iris, make_classification
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, RobustScaler, StandardScaler
from sklearn.utils.estimator_checks import check_estimator

import mark1
from mark1.estimator import Mark1Classifier
from mark1.textbook.data import moons

X, y = load_digits(return_X_y=True)


def test_it_cross_validates_on_the_small_digits():
    assert cross_val_score(Mark1Classifier(preset="wide", random_state=0), X, y).mean() >= 0.92


def test_it_has_a_parameter_for_every_setting():
    assert set(mark1.Settings.model_fields) - set(Mark1Classifier().get_params()) == {"seed"}


def test_it_is_the_machine():
    fitted = Mark1Classifier(a_units=500, random_state=3, epochs=2).fit(X, y)
    machine = mark1.Machine(range(10), a_units=500, seed=3)
    retinas = machine.see(X.reshape(-1, 8, 8))
    machine.train(retinas, y, epochs=2)
    assert np.array_equal(fitted.machine_.weights, machine.weights)
    answered = [(a, b) for a, b in zip(machine.predict(retinas), fitted.predict(X), strict=True)]
    assert all(a == b for a, b in answered if a is not None)


def test_clone_pickle_and_every_form_of_picture():
    names = np.array(["even", "odd"])[y[:200] % 2]
    fitted = Mark1Classifier(random_state=1).fit(X[:200], names)
    answers = fitted.predict(X).tolist()
    assert answers == fitted.classes_[(fitted.decision_function(X) > 0).astype(int)].tolist()
    assert pickle.loads(pickle.dumps(fitted)).predict(X.tolist()).tolist() == answers
    assert clone(fitted).fit(X[:200], names).predict(X.reshape(-1, 8, 8)).tolist() == answers


def test_a_search_over_a_pipeline():
    pipeline = make_pipeline(FunctionTransformer(lambda rows: rows / 16), Mark1Classifier(epochs=5))
    grid = {"mark1classifier__a_units": np.array([16, 1000])}
    search = GridSearchCV(pipeline, grid, cv=2).fit(X, y)
    assert search.best_params_ == {"mark1classifier__a_units": 1000}


def test_misuse_is_named():
    with pytest.raises(NotFittedError):
        Mark1Classifier().predict(X)
    with pytest.raises(ValueError, match="63 values is not a square"):
        Mark1Classifier(show_as="pictures").fit(X[:, 1:], y)
    with pytest.raises(ValueError, match="401 features are too many"):
        Mark1Classifier().fit(np.eye(401), np.arange(401) % 2)


def test_one_row_is_answered_as_it_is_in_a_batch():
    fitted = Mark1Classifier(a_units=1000, epochs=3).fit(X, y)
    inkiest = X[np.argsort(X.sum(axis=1))[-100:]]
    assert [fitted.predict([row])[0] for row in inkiest] == fitted.predict(inkiest).tolist()


@pytest.mark.parametrize("noise", [{}, {"noise": 0.2}, {"meter_noise": 2}])
def test_no_row_depends_on_its_batch(noise):
    cards = mark1.load_deck("letters:AEO", cards=20).pictures.reshape(60, -1)
    both = np.vstack([cards, 255 - cards])  # so that the training cards settle no tone
    rows = both[:61]
    fitted = Mark1Classifier(a_units=300, **noise).fit(both, np.arange(120) % 3)
    singly = np.vstack([fitted.decision_function([row]) for row in rows])
    assert np.array_equal(singly, fitted.decision_function(rows))


def test_the_number_and_names_of_the_columns_are_held_to():
    table = load_digits(as_frame=True).data
    fitted = Mark1Classifier(a_units=100, epochs=1).fit(table, y)
    with pytest.raises(ValueError, match="same order"):
        fitted.predict(table[table.columns[::-1]])
    with pytest.raises(ValueError, match="49 features"):
        fitted.fit(X, y).predict(X[:, :49])


def test_few_classes_get_the_wide_machine_too():
    assert Mark1Classifier(epochs=1).fit(X, y % 2).machine_.settings.preset == "wide"


def test_a_picture_plainly_of_the_other_tone_is_read_alike(tmp_path):
    deck = mark1.load_deck("letters:AEOX", cards=30)
    cards = np.array(deck.pictures)
    fitted = Mark1Classifier().fit(cards, deck.labels)
    answers = fitted.predict(cards).tolist()
    assert fitted.predict(255 - cards).tolist() == answers == deck.labels.tolist()
    Image.fromarray(cards[0]).save(tmp_path / "one.png")
    for alone in tmp_path / "one.png", str(tmp_path / "one.png"), Image.fromarray(cards[0]):
        assert fitted.predict(alone).tolist() == answers[:1]


def test_rows_of_python_numbers_are_pictures_too():
    fitted = Mark1Classifier(a_units=200, epochs=1).fit(X.astype(object), y)
    assert np.array_equal(fitted.predict(X.astype(object)), fitted.predict(X))


@pytest.mark.filterwarnings("ignore")
def test_it_passes_every_check_of_scikit_learn():
    check_estimator(Mark1Classifier())


def test_iris_and_the_moons_run_as_bars():
    assert cross_val_score(Mark1Classifier(), *load_iris(return_X_y=True)).mean() > 0.93
    training, test = moons()
    assert Mark1Classifier().fit(*training).score(*test) > 0.94


def test_a_square_number_of_features_is_no_picture_unless_it_looks_like_one():
    rows, labels = make_classification(600, 64, class_sep=2, random_state=0)

    def fitted(rows, labels, **options):
        return Mark1Classifier(a_units=1000, epochs=5, **options).fit(rows[:400], labels[:400])

    def learns_alike(rows, labels, show_as):
        auto, told = fitted(rows, labels), fitted(rows, labels, show_as=show_as)
        return np.array_equal(auto.machine_.weights, told.machine_.weights)

    assert fitted(rows, labels).score(rows[400:], labels[400:]) > 0.85
    assert learns_alike(rows, labels, "bars") and not learns_alike(rows, labels, "pictures")
    assert learns_alike(X, y, "pictures") and not learns_alike(X, y, "bars")


@pytest.mark.parametrize("form", ["units", "offsets", "a series"])
def test_smooth_features_are_not_taken_for_pictures(form):
    rows, labels = make_classification(60, 64, random_state=0)
    rows = {
        "units": rows * np.logspace(0, 3, 64),
        "offsets": rows + np.arange(64),
        "a series": rows.cumsum(axis=1),
    }[form]
    auto, bars = (Mark1Classifier(a_units=50, epochs=1, show_as=way) for way in ("auto", "bars"))
    assert (
        auto.fit(rows, labels).machine_.weights == bars.fit(rows, labels).machine_.weights
    ).all()


def test_partial_fits_add_up_to_a_fit():
    whole = Mark1Classifier(a_units=300, epochs=2, shuffle=False).fit(X, y)
    parts = clone(whole).partial_fit(X[:900], y[:900], classes=range(10))
    parts.partial_fit(X[900:], y[900:]).partial_fit(X, y)
    assert np.array_equal(parts.machine_.weights, whole.machine_.weights)


def test_probabilities_are_about_as_often_right_as_they_say():
    fitted = Mark1Classifier(a_units=2000).fit(X[::2], y[::2])
    sure, right = fitted.predict_proba(X[1::2]).max(axis=1), fitted.predict(X[1::2]) == y[1::2]
    assert abs(sure.mean() - right.mean()) < 0.06
    assert right[sure < 0.6].mean() < 0.85 < 0.99 < right[sure > 0.9].mean()


def with_wrong_labels(labels, share):
    rng = np.random.default_rng(0)
    return np.where(rng.random(len(labels)) < share, rng.permutation(labels), labels)


@pytest.mark.parametrize("share", [0, 0.3, 1])
@pytest.mark.parametrize("data", [(X, y), make_classification(1200, random_state=0)], ids="PB")
@pytest.mark.parametrize("streamed", [False, True])
def test_probabilities_allow_for_wrong_labels(data, share, streamed):
    rows, labels = data[0], with_wrong_labels(data[1], share)
    fitted = Mark1Classifier(a_units=2000)
    if streamed:
        for batch in np.array_split(np.arange(0, len(rows), 2), 6) * 2:
            fitted.partial_fit(rows[batch], labels[batch], np.unique(labels))
    else:
        fitted.fit(rows[::2], labels[::2])
    sure = fitted.predict_proba(rows[1::2]).max(axis=1).mean()
    assert abs(sure - fitted.score(rows[1::2], labels[1::2])) < 0.1


def test_it_keeps_its_choice_of_pictures_or_bars():
    quick = Mark1Classifier(a_units=50, epochs=1)
    assert quick.fit(X, y).show_as_ == "pictures"
    assert quick.fit(*load_iris(return_X_y=True)).show_as_ == "bars"
    assert quick.fit(X.reshape(-1, 8, 8), y).show_as_ == "pictures"
    assert quick.show_as == "auto"


@pytest.mark.parametrize("features", [441, 500, 576, 1024])
def test_too_many_features_are_refused_though_they_make_a_square(features):
    with pytest.raises(ValueError, match=rf"{features:,} features are too many.*PCA"):
        Mark1Classifier().fit(*make_classification(100, features, random_state=0))


@pytest.mark.parametrize("scaler", [StandardScaler, RobustScaler])
@pytest.mark.parametrize("paper", [0, 255])
def test_a_scaler_in_front_does_not_spoil_pictures(scaler, paper):
    sized = (Image.fromarray(np.uint8(one * 15)).resize((20, 20)) for one in X.reshape(-1, 8, 8))
    pictures = np.pad([np.asarray(one) for one in sized], [(0, 0), (4, 4), (4, 4)])
    rows = abs(paper - pictures.reshape(len(X), -1).astype(int))
    pipeline = make_pipeline(scaler(), Mark1Classifier(a_units=2000, epochs=5))
    assert pipeline.fit(rows[:1200:2], y[:1200:2]).score(rows[1:1200:2], y[1:1200:2]) > 0.93
    assert pipeline[-1].show_as_ == "pictures"


def test_an_outlier_or_a_skew_costs_the_bars_nothing():
    rows, labels = load_breast_cancer(return_X_y=True)
    outlying = rows.copy()
    outlying[0] *= 1e6
    for table in outlying, np.exp(5 * StandardScaler().fit_transform(rows)):
        fitted = Mark1Classifier(a_units=2000).fit(table[::2], labels[::2])
        assert fitted.score(table[1::2], labels[1::2]) > 0.92
