"""The page that one would write with scikit-learn and matplotlib: fit, predict a grid, draw."""

import warnings

import matplotlib.pyplot as plt
import streamlit as st
from sklearn import datasets, discriminant_analysis, ensemble, linear_model, naive_bayes, svm, tree
from sklearn.inspection import DecisionBoundaryDisplay
from sklearn.model_selection import train_test_split
from sklearn.preprocessing import scale

warnings.simplefilter("ignore")
level = st.sidebar.select_slider("Setting", range(5))
C = (0.1, 0.3, 1, 3, 10)[level]
depth = 1 + level if st.query_params["data"] == "iris" else (9, 10, 12, 15, 20)[level]
MODELS = {
    "tree": lambda: tree.DecisionTreeClassifier(max_depth=depth),
    "forest": lambda: ensemble.RandomForestClassifier(100, max_depth=depth, oob_score=True),
    "logistic": lambda: linear_model.LogisticRegression(alpha=1 / C),
    "perceptron": lambda: linear_model.Perceptron(max_iter=(1, 2, 5, 10, 20)[level]),
    "svm": lambda: svm.SVC(C=C),
    "lda": lambda: discriminant_analysis.LinearDiscriminantAnalysis(solver="eigen", shrinkage=(1 + level) / 10),
    "bayes": lambda: naive_bayes.GaussianNB(var_smoothing=10.0**-level),
}

if st.query_params["data"] == "iris":
    X, y = datasets.load_iris(return_X_y=True)
    X = X[:, 2:]
else:
    X, y = datasets.make_moons(int(st.query_params["size"]), noise=0.2, random_state=0)
X = scale(X)
X_train, X_test, y_train, y_test = train_test_split(X, y, stratify=y, random_state=0)
model = MODELS[st.query_params["model"]]().fit(X_train, y_train)

st.title("The usual page")
st.markdown(f"Training {model.score(X_train, y_train):.1%}, test {model.score(X_test, y_test):.1%}, setting {level}")
figure, axes = plt.subplots()
DecisionBoundaryDisplay.from_estimator(model, X, grid_resolution=200, response_method="predict", alpha=0.3, ax=axes)
axes.scatter(X[:, 0], X[:, 1], c=y, s=12)
axes.set_title(f"Setting {level}")
st.pyplot(figure)
plt.close(figure)
